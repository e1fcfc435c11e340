"""pom.xml. A package is named `group:artifact`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from kengraph.packages.statements import (
    MAX_DEPTH,
    MAX_NAME,
    TOO_DEEP,
    InvalidManifestError,
    Named,
    Place,
    Statement,
    about_packages,
)

_PROPERTY = re.compile(r"\$\{([^${}]+)\}")
_MAX_ROUNDS = 4  # of expanding properties that refer to others


@dataclass
class _Element:
    tag: str
    place: Place
    parts: list[str] = field(default_factory=list)
    children: list[_Element] = field(default_factory=list)

    def below(self, *tags: str) -> list[_Element]:
        found = [self]
        for tag in tags:
            found = [child for element in found for child in element.children if child.tag == tag]
        return found

    def text(self, *tags: str) -> str:
        return "".join(part for element in self.below(*tags)[:1] for part in element.parts).strip()


def read_pom(text: str) -> Iterator[Statement]:
    project = _parsed(text)
    group = project.text("groupId") or project.text("parent", "groupId")
    properties = {entry.tag: entry.text() for table in project.below("properties") for entry in table.children}
    own = {"groupId": group, "artifactId": project.text("artifactId")}
    own |= {f"parent.{part}": project.text("parent", part) for part in ("groupId", "artifactId")}
    properties |= {prefix + key: value for key, value in own.items() for prefix in ("project.", "pom.", "")}

    def named(element: _Element, group: str) -> Named:
        """Return an element's package name, which is empty if a part of it is missing or set in another file."""
        name = f"{group}:{element.text('artifactId')}"
        for _ in range(_MAX_ROUNDS):
            if len(name) < MAX_NAME:  # otherwise the expansion could grow exponentially
                name = _PROPERTY.sub(lambda use: properties.get(use[1], use[0])[:MAX_NAME], name)
        is_whole = "$" not in name and all(name.split(":"))
        return Named(name, element.below("artifactId")[0].place) if is_whole else Named("", element.place)

    holders = [project, *project.below("profiles", "profile")]
    needed = [entry for holder in holders for entry in holder.below("dependencies", "dependency")]
    return about_packages(named(project, group), [named(entry, entry.text("groupId")) for entry in needed])


def _parsed(text: str) -> _Element:
    parser, unclosed = expat.ParserCreate("utf-8"), [_Element("", Place(1, 1))]

    def enter(tag: str, _: object) -> None:
        if len(unclosed) > MAX_DEPTH:
            raise InvalidManifestError(TOO_DEEP, parser.CurrentLineNumber)
        element = _Element(tag, Place(parser.CurrentLineNumber, parser.CurrentColumnNumber + 1))
        unclosed[-1].children.append(element)
        unclosed.append(element)

    def refuse(*_: object) -> None:
        raise InvalidManifestError(
            "it declares XML entities or attributes, which can expand without limit", parser.CurrentLineNumber
        )

    parser.StartElementHandler = enter
    parser.EndElementHandler = lambda _: unclosed.pop()
    parser.CharacterDataHandler = lambda part: unclosed[-1].parts.append(part)
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    # Maven knows HTML's entities, such as `&oslash;`. This skips them without reading a DTD.
    parser.UseForeignDTD(True)
    try:
        parser.Parse(text.encode(), True)
    except expat.ExpatError as error:
        raise InvalidManifestError(f"it is not valid XML ({expat.ErrorString(error.code)})", error.lineno) from None
    return unclosed[0].children[0]
