"""Typed access to a settings file, with errors that name the file and the key."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from fftrig import files
from fftrig.errors import InputError

SETTINGS_VERSION = 1
MAX_FILE_BYTES = files.MIB
MOST_KEY_PARTS = 32  # tomllib's time and memory grow with the square of their number.

_KEY_PART = r"""[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_KEY_START = r"(?m:^|[\[{,])"
_LONG_KEY = re.compile(rf"{_KEY_START}(?:[ \t]*(?:{_KEY_PART})[ \t]*\.){{{MOST_KEY_PARTS}}}")

T = TypeVar("T", str, int, bool, list[Any], dict[str, Any])

_KIND_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


def parse_fraction(value: object) -> float:
    """Reads "3%" or 0.03. A bare 3 is refused, since it could mean either 3% or 300%."""
    spelled = str(value).strip().replace(",", ".")
    is_percentage = spelled.endswith("%")
    try:
        fraction = float(spelled[:-1]) / 100 if is_percentage else float(spelled)
    except ValueError:
        fraction = 0.0
    if not 0 < fraction < (100 if is_percentage else 1):
        raise ValueError(
            f'must be a percentage such as "3%" or a fraction such as 0.03, not {value}'
        )
    return fraction


@dataclass(frozen=True)
class Table:
    path: Path
    prefix: str
    values: Mapping[str, Any]

    def error(self, key: str, cause: str) -> InputError:
        return InputError(f"{self.path}: {self.prefix}{key} {cause}")

    def allow_only(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                close = difflib.get_close_matches(key.lower(), keys, n=1)
                hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(keys)}"
                raise self.error(key, f"is not a setting; {hint}")

    def get(self, key: str, default: T) -> T:
        value: T = self.values.get(key, default)
        if type(value) is not type(default):
            raise self.error(key, f"must be {_KIND_NAMES[type(default)]}, not {value!r}")
        return value

    def required_text(self, key: str) -> str:
        if not (value := self.get(key, "").strip()):
            raise self.error(key, "is missing")
        return value

    def count(self, key: str, default: int, allowed: range) -> int:
        if (value := self.get(key, default)) not in allowed:
            raise self.error(key, f"must be from {allowed[0]} to {allowed[-1]}, not {value}")
        return value

    def fraction(self, key: str, default: float) -> float:
        try:
            return parse_fraction(self.values[key]) if key in self.values else default
        except ValueError as error:
            raise self.error(key, str(error)) from None

    def texts(self, key: str) -> tuple[str, ...]:
        values = tuple(self.get(key, []))
        if not all(isinstance(value, str) for value in values):
            raise self.error(key, "must be a list of texts in quotes")
        return values

    def table(self, key: str) -> "Table":
        return Table(self.path, f"{self.prefix}{key}.", self.get(key, {}))

    def tables(self, key: str) -> list["Table"]:
        entries = self.values.get(key, [])
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise self.error(key, f"must be written as [[{self.prefix}{key}]]")
        return [
            Table(self.path, f"{self.prefix}{key}[{position}].", entry)
            for position, entry in enumerate(entries, start=1)
        ]


def read_settings(path: Path) -> Table:
    content = files.read_text(path, max_bytes=MAX_FILE_BYTES)
    if long_key := _LONG_KEY.search(content):
        line = content.count("\n", 0, long_key.start()) + 1
        raise InputError(
            f"{path}:{line}: a key of more than {MOST_KEY_PARTS} dotted parts; "
            "settings have two, such as gate.min_effect"
        )
    try:
        table = Table(path, "", tomllib.loads(content))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not TOML: {error}") from None
    if not table.values:
        raise InputError(f"{path}: the file holds no settings")
    if (version := table.get("version", SETTINGS_VERSION)) != SETTINGS_VERSION:
        raise table.error("version", f"is {version}; this fftrig reads {SETTINGS_VERSION}")
    table.allow_only("version", "project", "gate", "nightly", "slurm")
    return table
