"""The names that Rails derives from one another."""

from __future__ import annotations

import re

from kengraph.code.casing import pascal_case
from kengraph.code.english import singular_of

# A plural's ending, and what it may stand for. The project's own names decide which one is meant.
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("es", "is"), ("zzes", "z"), ("ices", "ex")),
    *(("ices", "ix"), ("people", "person"), ("children", "child"), ("men", "man"), ("mice", "mouse"), ("", "")),
    *(("a", "um"), ("i", "us")),
)


def collection_name(plural: str) -> str:
    """In the names of routes, where it must differ from a member's."""
    return f"{plural}_index" if singular_of(plural) == plural else plural


def underscored(name: str) -> str:
    """`Shop.LineItem` becomes `shop_line_item`."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|\.", "_", name).lower()


def singulars(plural: str) -> list[str]:
    return [plural.removesuffix(ending) + singular for ending, singular in _ENDINGS if plural.endswith(ending)]


def class_name(name: str) -> str:
    """`shop/line_item` becomes `Shop.LineItem`."""
    return ".".join(pascal_case(part, "_") for part in name.split("/"))


def folded(name: str) -> str:
    """A spelling that a class and its folder share, whichever acronyms the application declares."""
    return name.lower().replace("_", "").replace(".", "/")


def view_folder(controller: str) -> str:
    """The folded folder of a controller's or a mailer's templates."""
    return folded(controller.removesuffix("Controller"))


def template_name(path: str) -> str:
    """A template's folded folder and its name, such as `lineitems/_row`. Empty outside `app/views`."""
    _, views, inside = f"/{path}".rpartition("/app/views/")
    folder, slash, file = inside.rpartition("/")
    return f"{folded(folder)}{slash}{file.partition('.')[0]}" if views else ""


def template_stem(name: str) -> str:
    """`row`, for the partial `items/_row` as for `items/row`, which is how `render` spells it."""
    return name.rpartition("/")[2].partition(".")[0].removeprefix("_")
