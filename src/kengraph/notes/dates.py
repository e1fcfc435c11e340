"""Recognise daily notes, and work out their titles."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date
from functools import cache

from kengraph.model import paths
from kengraph.notes.vaults import Vault

# The `calendar` module's names are not used, since they follow the locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_DATE_AS_NAME = re.compile(
    r"(?:(?:[\w-]+\.)*journal\.)?(?P<year>\d{4})([-_.]?)(?P<month>\d\d)\2(?P<day>\d\d)"
    rf"(?:[ _-]+(?:{'|'.join(day[:3] + f'(?:{day[3:]})?' for day in _DAYS)}))?"
)
# Obsidian writes formats as Moment.js does, and Logseq as date-fns does.
_TOKEN = re.compile(r"\[[^\]]*\]|'[^']*'|YYYY|yyyy|YY|yy|M{1,4}|[Dd]o|E+|d{3,4}|[Dd]{1,2}|[Ww]{1,2}|.")


def day_of(path: str, vault: Vault) -> date | None:
    stem = paths.without_suffix(path)
    found = _DATE_AS_NAME.fullmatch(paths.base_name(stem)) or _in_vaults_format(stem, vault)
    with suppress(ValueError, IndexError):
        return date(*(int(found[part]) for part in ("year", "month", "day"))) if found else None
    return None


def is_daily(path: str, vault: Vault) -> bool:
    has_own_folder = vault.daily_folder not in ("", vault.root)
    takes_any_name = has_own_folder and (vault.daily_title_format or not vault.daily_file_format)
    if takes_any_name and path.startswith(vault.daily_folder + "/"):
        return True
    return bool(day_of(path, vault) or _in_vaults_format(paths.without_suffix(path), vault))


def formatted_title(day: date, form: str) -> str:
    return "".join(_formatted(token, day) for token in _TOKEN.findall(form))


def _in_vaults_format(stem: str, vault: Vault) -> re.Match[str] | None:
    prefix = paths.join(vault.daily_folder, " ")[:-1]
    if not vault.daily_file_format or not stem.startswith(prefix):
        return None
    return _pattern(vault.daily_file_format).fullmatch(stem, len(prefix))


@cache
def _pattern(form: str) -> re.Pattern[str]:
    parts: list[str] = []
    unnamed = {"YYYY": "year", "MM": "month", "M": "month", "DD": "day", "D": "day"}
    for token in _TOKEN.findall(form):
        name = unnamed.get(token.upper()) if token[0] != "m" else None
        if name and not any(f"<{name}>" in part for part in parts):
            parts.append(rf"(?P<{name}>\d{{{len(token)},{max(2, len(token))}}})")
        elif _formatted(token, date(2000, 1, 1)) == token.strip("[]'"):
            parts.append(re.escape(token.strip("[]'")))
        else:
            parts.append(r"\w{1,12}+" if len(token) > 2 or token[-1] == "o" else r"\d{1,2}+")
    return re.compile("".join(parts))


def _formatted(token: str, day: date) -> str:
    month, weekday = _MONTHS[day.month - 1], _DAYS[day.weekday()]
    ordinal = "th" if 10 < day.day < 20 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    spellings = {
        "yyyy": day.year,
        "yy": f"{day.year % 100:02}",
        "mmmm": month,
        "mmm": month[:3],
        "mm": f"{day.month:02}",
        "m": day.month,
        "do": f"{day.day}{ordinal}",
        "dd": f"{day.day:02}",
        "d": day.day,
        **dict.fromkeys(("eeee", "dddd"), weekday),
        **dict.fromkeys(("e", "ee", "eee", "ddd"), weekday[:3]),
        **dict.fromkeys(("ww", "w"), day.isocalendar().week),
    }
    return str(spellings.get(token.lower(), token.strip("[]'")))
