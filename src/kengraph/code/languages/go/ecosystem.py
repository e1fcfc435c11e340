"""A name's package is its import path. Only those outside the standard library start with a host name."""

import re

from kengraph.code.origin import Ecosystem

_MEMBERS = re.compile(r"\.(?!v\d+\b)[^/]*$")  # in `gopkg.in/yaml.v3.Marshal`, the version is part of the path


def _package_of(name: str) -> str:
    return _MEMBERS.sub("", name)


ECOSYSTEM = Ecosystem("go", _package_of, lambda name: "." not in _package_of(name).partition("/")[0])
