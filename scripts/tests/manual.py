"""The README and the pages under docs/, taken apart for the tests of their examples."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

_HEADING_OR_BLOCK = re.compile(r"^#+ ([^\n]*)$|^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    name: str  # Such as caching/ahead-of-time.cpp. The second under a heading ends in -2.
    page: Path
    line: int
    language: str
    text: str


def anchor(heading: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def anchors(page: Path) -> set[str]:
    return {anchor(each[1]) for each in _HEADING_OR_BLOCK.finditer(page.read_text()) if each[1]}


def prose(page: Path) -> str:
    return _HEADING_OR_BLOCK.sub(lambda match: match[1] or "", page.read_text())


def examples(*languages: str) -> list[Example]:
    """All of them, if no language is named."""
    found = [example for page in PAGES for example in _examples_of(page)]
    return [example for example in found if not languages or example.language in languages]


def _examples_of(page: Path) -> list[Example]:
    content, section = page.read_text(), ""
    seen: Counter[tuple[str, str]] = Counter()
    found = []
    for match in _HEADING_OR_BLOCK.finditer(content):
        heading, language, text = match.groups()
        if heading:
            section = anchor(heading)
            continue
        seen[section, language] += 1
        suffix = f"-{count}" if (count := seen[section, language]) > 1 else ""
        name = f"{page.stem}/{section}{suffix}.{language}"
        found.append(
            Example(name, page, content.count("\n", 0, match.start(3)) + 1, language, text)
        )
    assert 2 * len(found) == content.count("```"), f"{page} has a block that is indented or open"
    return found
