"""List the public API. Run as a script, it writes the list to docs/python-api.txt."""

import dataclasses
import enum
import inspect
from functools import cached_property
from importlib import import_module
from pathlib import Path

MODULES = ("kengraph", "kengraph.api.code", "kengraph.api.entities", "kengraph.api.notes")
LISTING = Path(__file__).parent.parent / "docs/python-api.txt"
NOT_CONSTRUCTED = ("Project", "Subscription")  # a method gives them
_SPECIAL = ("__init__", "__enter__", "__exit__")


def exported():
    """Each module's name, a name in it, and what that stands for."""
    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield module.__name__, name, getattr(module, name)


def members(cls):
    """Methods and properties, inherited ones too."""
    ours = [ancestor for ancestor in reversed(cls.__mro__) if ancestor.__module__.startswith("kengraph")]
    found = {name: member for ancestor in ours for name, member in vars(ancestor).items()}
    fields = {field.name for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    if dataclasses.is_dataclass(cls) or cls.__name__ in NOT_CONSTRUCTED:
        found.pop("__init__", None)
    public = (name for name in sorted(found.keys() - fields) if not name.startswith("_") or name in _SPECIAL)
    return {name: found[name] for name in public}


def listing():
    lines, first_names, heading = ["# The public API. `python tests/public_api.py` writes this file."], {}, None
    for module, name, value in exported():
        if module != heading:
            lines += ["", f"module {(heading := module)}"]
        lines.append("")
        if value in first_names:
            lines.append(f"{name} = {first_names[value]}")
        elif inspect.isclass(value):
            lines += _class(name, value)
        else:
            lines.append(f"def {name}{_signature(value)}" if callable(value) else f"{name}: {type(value).__name__}")
        first_names.setdefault(value, f"{module}.{name}")
    return "\n".join(lines).replace("builtins.", "") + "\n"


def _class(name, cls):
    public = [value for *_, value in exported()]
    bases = [b.__name__ for b in cls.__bases__ if b in public or not b.__module__.startswith("kengraph")]
    is_frozen = dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen
    yield f"{'frozen ' * is_frozen}class {name}({', '.join(bases)})".replace("(object)", "").replace("()", "")
    if issubclass(cls, enum.Enum):
        yield from (f"    {member.name} = {member.value!r}" for member in cls)
        return
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        default = "" if field.default is dataclasses.MISSING else f" = {_value(field.default)}"
        made = "" if field.default_factory is dataclasses.MISSING else f" = {field.default_factory.__name__}()"
        remark = "  # by keyword" if field.kw_only else "" if field.init else "  # computed"
        yield f"    {field.name}: {field.type}{default}{made}{remark}"
    for member_name, member in members(cls).items():
        if isinstance(member, property | cached_property):
            getter = member.fget if isinstance(member, property) else member.func
            yield f"    property {member_name}: {getter.__annotations__['return']}"
        else:
            kind = "classmethod" if isinstance(member, classmethod) else "def"
            yield f"    {kind} {member_name}{_signature(getattr(cls, member_name))}"


def _signature(function):
    signature, parts = inspect.signature(function), []
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        if parameter.name != "self":
            default = "" if parameter.default is parameter.empty else f" = {_value(parameter.default)}"
            star = "*" * (parameter.kind is parameter.VAR_POSITIONAL)
            parts.append(f"{star}{parameter.name}: {parameter.annotation}{default}")
    is_context_manager = inspect.isgeneratorfunction(inspect.unwrap(function))
    result = signature.return_annotation
    return f"({', '.join(parts)}) -> {result.replace('Iterator', 'ContextManager') if is_context_manager else result}"


def _value(value):
    return f"{type(value).__name__}.{value.name}" if isinstance(value, enum.Enum) else repr(value)


if __name__ == "__main__":
    LISTING.write_text(listing(), encoding="utf-8", newline="\n")
