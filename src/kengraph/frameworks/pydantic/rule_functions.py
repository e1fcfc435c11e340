"""Functions for pydantic's rules."""

import re


def _setting_name(class_body: str, field: str) -> str:
    """Unless the class says otherwise, any case matches, and people write variables in capitals."""
    prefix = re.search(r"""\benv_prefix["']?\s*[=:]\s*["'](\w*)["']""", class_body)
    name = (prefix[1] if prefix else "") + field
    return name if re.search(r"""\bcase_sensitive["']?\s*[=:]\s*True""", class_body) else name.upper()


FUNCTIONS = {"setting-name": _setting_name}
