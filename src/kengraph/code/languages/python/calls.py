"""Python's parameters and arguments, and the constructors of dataclasses and named tuples."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from kengraph.code.call_rules import CallRules, Declaration, Parameter, Signature, flattened
from kengraph.model.graph import TYPE_KINDS

_DECORATOR = re.compile(r"(?m)^\s*@\s*(?:\w+\.)*(\w+)")
_KEEP_THE_SIGNATURE = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "override", "final", "cache", "lru_cache", "total_ordering"}
    | {"contextmanager", "asynccontextmanager", "dataclass"}
)
_PLAIN_BASES = frozenset({"object", "ABC", "Generic", "NamedTuple", "Protocol"})
_STANDARD_DATACLASS = re.compile(r"(?m)^\s*(?:from|import) dataclasses\b")


class Rules(CallRules):
    constructor = "__init__"
    is_dynamic = True
    has_angle_brackets = False
    keyword = r"(\w+)\s*=(?!=)"
    spread = r"^\*"
    own_commas = r"\blambda\b[^:]*:|(?s:\bfor\b.*)"
    parameter_name = r"^(\w+)"
    expects_error = r"\bTypeError\b"

    def before_parameters(self, name: str) -> str:
        return rf"\bdef {name}(?:\[ *\])?"

    def signature(self, function: Declaration, is_bound: bool) -> Signature | None:
        decorators, items = self._decorators(function), self.parameter_list(function)
        if items is None or not decorators <= _KEEP_THE_SIGNATURE:
            return None
        is_method = function.owner and function.owner.kind in TYPE_KINDS and "staticmethod" not in decorators
        if is_method and (is_bound or "classmethod" in decorators) and items and not items[0].startswith("*"):
            items = items[1:]
        return self.signature_of(items)

    def signature_of(self, items: list[str]) -> Signature:
        parameters: list[Parameter] = []
        by_position, more_positions, any_keyword = True, False, False
        for item in items:
            if item == "/":
                parameters = [parameter._replace(by_name=False) for parameter in parameters]
            elif item.startswith("**"):
                any_keyword = True
            elif item.startswith("*"):
                by_position, more_positions = False, item != "*"
            else:
                parameters.append(self.parameter(item)._replace(by_position=by_position))
        return Signature(tuple(parameters), more_positions, any_keyword)

    def implicit_constructors(self, lineage: Sequence[Declaration | None]) -> list[Signature | None]:
        types = [type_ for type_ in lineage if type_]
        if any(map(self._controls_construction, types)):
            return [None]
        first = next((t for t in types if "__init__" in t.node.attrs["methods"] or self._has_fields(t)), None)
        if first is None or "__init__" in first.node.attrs["methods"]:
            return []
        known = _PLAIN_BASES.union(type_.node.name for type_ in types)
        if any(base not in known for type_ in types for base in _bases(type_)):
            return [None]
        fields = {
            p.name: (p, is_passed) for t in reversed(types) if self._has_fields(t) for p, is_passed in self._fields(t)
        }
        return [Signature(tuple(parameter for parameter, is_passed in fields.values() if is_passed))]

    def _decorators(self, declaration: Declaration) -> set[str]:
        return set(_DECORATOR.findall(self.masked(declaration.decorators)))

    def _controls_construction(self, type_: Declaration) -> bool:
        decorators = self._decorators(type_)
        if "dataclass" in decorators and not _STANDARD_DATACLASS.search("\n".join(type_.lines)):
            return True
        has_metaclass = re.search(r"metaclass\s*=(?!\s*(?:abc\.)?ABCMeta)", type_.header)
        is_custom = has_metaclass or "__new__" in type_.node.attrs["methods"] or _sets(type_.decorators, "init", False)
        return bool(is_custom) or not decorators <= _KEEP_THE_SIGNATURE

    def _has_fields(self, type_: Declaration) -> bool:
        return "dataclass" in self._decorators(type_) or "NamedTuple" in _bases(type_)

    def _fields(self, type_: Declaration) -> Iterator[tuple[Parameter, bool]]:
        """Yield each annotated name of the class body, and whether the constructor takes it."""
        text = self.masked("\n".join(type_.lines[(type_.node.line or 1) - 1 : type_.node.end_line]))
        text = text.replace("\\\n", " ")
        outer = flattened(text)
        body = re.search(r":\s*?\n([ \t]+)\S", outer)
        by_position = not _sets(type_.decorators, "kw_only", True)
        start = rf"(?m)^{body[1]}" if body else r"[:;][ \t]*"
        for found in re.finditer(start + r"(?!(?:else|try|finally|except)\b)(\w+)[ \t]*:([^=;\n]*)(=[^;\n]*)?", outer):
            if "KW_ONLY" in found[2]:
                by_position = False
                continue
            value = text[found.start(3) : found.end(3)] if found[3] else ""
            options = value if re.match(r"=\s*(?:\w+\.)?field\(", value) else ""
            has_default = re.search(r"\bdefault(?:_factory)?\s*=|\*\*", options) if options else value
            is_positional = (by_position or _sets(options, "kw_only", False)) and not _sets(options, "kw_only", True)
            is_passed = "ClassVar" not in found[2] and not _sets(options, "init", False)
            is_inherited = not value and bool(set(_bases(type_)) - _PLAIN_BASES) and self._is_assigned(type_, found[1])
            yield Parameter(found[1], not has_default and not is_inherited, is_positional), is_passed

    def _is_assigned(self, type_: Declaration, name: str) -> bool:
        """Whether a base in the file may give the name a value, which is then the field's default."""
        return any(re.match(rf"\s+{name}\b[^=(]*=", line) for line in type_.lines)


def _bases(type_: Declaration) -> list[str]:
    listed = flattened(type_.header.partition("(")[2].removesuffix(")"))
    return [re.findall(r"\w+", base)[-1] for base in listed.split(",") if re.search(r"\w", base) and "=" not in base]


def _sets(call: str, option: str, value: bool) -> bool:
    return bool(re.search(rf"\b{option}\s*=\s*{value}\b", call))
