"""Functions for Kotlin's rules."""

import re

from kengraph.code.casing import upper_first
from kengraph.model import paths


def facade_name(path: str) -> str:
    """The class that the compiler names for a file: `StringUtilsKt` for `stringUtils.kt`."""
    name = re.sub(r"\W", "_", paths.base_name(path).removesuffix(".kt"))
    return f"_{name}Kt" if name[:1].isdigit() else f"{upper_first(name)}Kt"


def without_jvm_marks(doc: str | None) -> str | None:
    """See `respelling.py`."""
    return doc and re.sub(r'@@(Name\("\w+|Overloa)', "", doc)


FUNCTIONS = {"facade-name": facade_name, "without-jvm-marks": without_jvm_marks}
