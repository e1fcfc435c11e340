"""The browser view's script and stylesheet, which are built from viewer/ if npm is available at build time."""

from __future__ import annotations

from pathlib import Path

from kengraph.model.errors import UsageError

FOLDER = Path(__file__).parent.parent / "web" / "static"
_ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16' fill='%234f7cf0'%3E"
    "%3Cpath d='M4 11 11 4l1 8' fill='none' stroke='%238b95a7'/%3E%3Ccircle cx='4' cy='11' r='3.5'/%3E"
    "%3Ccircle cx='11' cy='4' r='3'/%3E%3Ccircle cx='12' cy='12' r='2'/%3E%3C/svg%3E"
)


def read(name: str) -> str:
    try:
        return (FOLDER / name).read_text(encoding="utf-8")
    except FileNotFoundError:
        raise UsageError(
            "This installation has no browser view, because npm was missing or failed when kengraph was built. "
            "Install Node.js 20 or later with npm, then run `pip install --force-reinstall --no-deps .` in "
            "kengraph's source folder."
        ) from None


def page(head: str, body: str) -> str:
    """Return the page's HTML skeleton. The script creates everything visible."""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'{head}\n<link rel="icon" href="{_ICON}">\n</head>\n'
        f"<body>\n<noscript>The graph needs JavaScript.</noscript>\n{body}\n</body>\n</html>\n"
    )
