"""Classify the files that are neither code nor notes, by their names alone."""

from __future__ import annotations

import re
from enum import StrEnum

MINIFIED = "minified"  # as the reason for skipping a file


class TextKind(StrEnum):
    """Where a name stands outside code, in the order in which a reader wants to see such places."""

    TEMPLATE = "template"
    STRING = "string"
    CONFIG = "config"
    TEXT = "text"
    COMMENT = "comment"
    PROSE = "prose"


def suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


_TEMPLATES = suffixes(
    "html htm xhtml jinja jinja2 j2 djhtml erb haml slim jbuilder builder cshtml razor vbhtml aspx ascx xaml twig "
    "hbs handlebars mustache ejs njk liquid pug jsp jspx ftl ftlh vm tmpl tpl gohtml gotmpl templ mako mjml"
)
_CONFIGURATION = suffixes(
    "json jsonc json5 yaml yml toml ini cfg conf config properties xml plist csproj props targets graphql gql prisma"
)
_PROSE = suffixes("txt text adoc asciidoc org tex textile rdoc po pot")
_BINARY = suffixes(
    "png jpg jpeg gif bmp ico icns webp avif heic tif tiff psd ai sketch mp3 mp4 m4a mov avi mkv webm wav ogg flac "
    "ttf otf woff woff2 eot pdf doc docx xls xlsx ppt pptx odt ods epub zip gz tgz bz2 xz zst 7z rar tar jar war whl "
    "egg gem nupkg apk dmg iso so dll dylib exe o a lib class pyc wasm bin dat db sqlite sqlite3 mo parquet npy npz "
    "pkl pickle pt pth onnx safetensors h5"
)
# These are text, but of pictures or of compiled code, so a name in them is never a use of it.
_RENDERED = suffixes("svg eps map drawio excalidraw graffle")
_DATA = suffixes("po pot xlf xliff arb resx strings lock lockfile sum csv tsv jsonl ndjson geojson log snap")
_DATA_PATH = re.compile(
    r"[-.]lock\.\w+$|shrinkwrap\.json$|\.min\.\w+$|(?:^|/)(?:locales?|i18n|l10n|translations|lang)/"
)
_TEMPLATE_FOLDER = re.compile(r"(?:^|/)(?:templates?|jinja2)/")
_LARGEST_BY_HAND = 100_000  # characters


def is_data(path: str, size: int) -> bool:
    """Whether a text file is a lock file, a translation or other data, which people seldom search for."""
    if is_template(path):
        return False
    return size > _LARGEST_BY_HAND or suffix_of(path) in _DATA or _DATA_PATH.search(path) is not None


def may_be_text(path: str) -> bool:
    suffix = suffix_of(path)
    return suffix not in _BINARY and suffix not in _RENDERED


def is_template(path: str) -> bool:
    return suffix_of(path) in _TEMPLATES or path.endswith(".blade.php")


def is_among_templates(path: str) -> bool:
    """Whether a file may be a template whatever its suffix, as a mail in plain text or Markdown is."""
    return _TEMPLATE_FOLDER.search(path) is not None


def text_kind(path: str) -> TextKind:
    if is_template(path):
        return TextKind.TEMPLATE
    suffix = suffix_of(path)
    return TextKind.CONFIG if suffix in _CONFIGURATION else TextKind.PROSE if suffix in _PROSE else TextKind.TEXT


def suffix_of(path: str) -> str:
    dot = path.rfind(".")
    return path[dot:].lower() if dot > path.rfind("/") else ""
