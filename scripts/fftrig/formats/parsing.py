"""Tells a results file's format by its content, and gives it Google Benchmark's shape."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from xml.etree import ElementTree

from fftrig.errors import InputError
from fftrig.formats import catch2, hyperfine, nvbench, pytest_benchmark
from fftrig.formats.rows import Converted

GOOGLE_BENCHMARK = "Google Benchmark"
FORMAT_FIELD = "fftrig_converted_from"

_JSON_READERS = {"pytest-benchmark": pytest_benchmark, "hyperfine": hyperfine, "nvbench": nvbench}
_FORMATS = (
    "fftrig reads the JSON of Google Benchmark (--benchmark_out=FILE), pytest-benchmark "
    "(--benchmark-json=FILE), hyperfine (--export-json FILE) and nvbench (--json FILE), "
    "and the XML of Catch2 (--reporter xml --out FILE)"
)

Source = TypeVar("Source")


def parse(path: Path, content: str) -> dict[str, Any]:
    """The result has a list of `benchmarks`, and its `context`, if any, is an object."""
    if content.lstrip().startswith("<"):
        if not catch2.recognises(root := _xml(path, content.lstrip())):
            raise unknown_format(path, "not Catch2 XML")
        return _converted(path, "Catch2", catch2.convert, root)
    if isinstance(tree := _json(path, content), dict):
        for name, reader in _JSON_READERS.items():
            if reader.recognises(tree):
                return _converted(path, name, reader.convert, tree)
        if isinstance(tree.get("benchmarks"), list) and isinstance(tree.get("context", {}), dict):
            return tree
    raise unknown_format(path, "not Google Benchmark JSON, nor another known format")


def unknown_format(place: Path | str, cause: str) -> InputError:
    return InputError(f"{place}: {cause}; {_FORMATS}")


def _json(path: Path, content: str) -> object:
    try:
        return json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        is_whole = content.endswith("}") and error.pos < len(content)
        if error.msg.startswith("Unterminated") or (content.startswith("{") and not is_whole):
            raise InputError(f"{place}: the file is cut short") from None
        raise unknown_format(place, f"not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise unknown_format(path, "nesting or numbers too large") from None


def _xml(path: Path, content: str) -> ElementTree.Element:
    # Only a document type can define the entities that make a small file expand without bound.
    if "<!DOCTYPE" in content:
        raise unknown_format(path, "not Catch2 XML, which has no DOCTYPE")
    try:
        return ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError) as error:
        raise unknown_format(path, f"the XML is cut short or damaged ({error})") from None


def _converted(
    path: Path, name: str, convert: Callable[[Source], Converted], source: Source
) -> dict[str, Any]:
    try:
        context, benchmarks = convert(source)
    except KeyError as error:
        raise InputError(f"{path}: these {name} results lack {error}") from None
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: these {name} results are damaged: {error}") from None
    return {
        "context": {**context, FORMAT_FIELD: name},
        "benchmarks": [
            row | {"family_index": index} for index, own in enumerate(benchmarks) for row in own
        ],
    }
