"""Reads the #include lines, and holds the folders to their order. Tests may include anything."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# From the bottom up. A folder may include those before it, and lies in its longest match.
LAYERS = ["lib", "harness", "verify", "harness/flags", "harness/tool", "bench"]


def folder_of(file: Path) -> str:
    """The public headers count as one folder."""
    folder = file.parent.relative_to(ROOT).as_posix()
    return "lib/include" if folder.startswith("lib/include") else folder


def includes() -> set[tuple[str, str]]:
    """Pairs of a folder and another that it includes."""
    found = set()
    for file in {file for layer in LAYERS for file in (ROOT / layer).rglob("*.[ch]pp")}:
        if "tests" in file.relative_to(ROOT).parts:
            continue
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text(), re.MULTILINE):
            places = (
                base / name for base in (file.parent, ROOT, ROOT / "lib", ROOT / "lib/include")
            )
            if header := next(filter(Path.is_file, places), None):
                found.add((folder_of(file), folder_of(header.resolve())))
    return {(user, used) for user, used in found if user != used}


def height(folder: str) -> int:
    return LAYERS.index(
        max((each for each in LAYERS if Path(folder).is_relative_to(each)), key=len)
    )


def test_no_folder_includes_a_layer_above_it() -> None:
    assert {(a, b) for a, b in includes() if height(a) < height(b)} == set()


def test_folders_form_no_cycle() -> None:
    needs = defaultdict(set)
    for user, used in includes():
        needs[user].add(used)
    # A cycle raises an error that names its folders.
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("lib/include") < order.index("bench")
