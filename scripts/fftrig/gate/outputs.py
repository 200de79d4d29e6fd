"""A comparison for the terminal, for programs, for a pull request and for a CI server."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from xml.etree import ElementTree

from fftrig import pages
from fftrig.console import Cell, print_table, printable, say
from fftrig.gate.judge import Comparison, Judgement, Verdict
from fftrig.units import MISSING, duration

JSON_VERSION = 1
MOST_MARKDOWN_ROWS = 100  # Keeps a comment under GitHub's limit of 65,536 characters.

_COLUMNS = ("benchmark", "verdict", "base", "new", "ratio", "95% interval", "note")
_STYLES = {
    Verdict.FAILED: "bold red",
    Verdict.SLOWER: "bold red",
    Verdict.INCONCLUSIVE: "yellow",
    Verdict.REMOVED: "yellow",
    Verdict.FASTER: "blue",
}


def headline(comparison: Comparison, strict: bool) -> str:
    counts = comparison.counts()
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if verdict in counts)
    if comparison.exit_status(strict):
        return f"Failed: {tally}"
    return f"Passed, with doubts: {tally}" if comparison.exit_status(True) else f"Passed: {tally}"


def print_judgements(judgements: Sequence[Judgement]) -> None:
    def row(judgement: Judgement) -> list[Cell]:
        name, verdict, *rest = _cells(judgement)
        return [name, (verdict, _STYLES.get(judgement.verdict, "")), *rest]

    # The worst come last, where a long table leaves them on the screen.
    print_table(_COLUMNS, map(row, reversed(judgements)), align="llrrrrl")
    say()


def print_comparison(comparison: Comparison, strict: bool) -> None:
    print_judgements(comparison.judgements)
    say(headline(comparison, strict), "bold")


def as_json(comparison: Comparison, strict: bool) -> str:
    def entry(judgement: Judgement) -> dict[str, object]:
        time = asdict(judgement.time) if judgement.time else {"ratio": None}
        return {
            "name": judgement.name,
            **time,
            "verdict": judgement.verdict,
            "reason": judgement.reason,
            "plan_time": judgement.plan_time and asdict(judgement.plan_time),
        }

    tree = {
        "format_version": JSON_VERSION,
        "passed": not comparison.exit_status(strict),
        "warnings": comparison.warnings,
        "benchmarks": [entry(judgement) for judgement in comparison.judgements],
    }
    return json.dumps(tree, indent=1) + "\n"


def as_markdown(comparison: Comparison, strict: bool) -> str:
    notable = [each for each in comparison.judgements if each.verdict is not Verdict.SAME]
    return pages.render(
        "comparison.md.j2",
        headline=headline(comparison, strict),
        warnings=map(_markdown_text, comparison.warnings),
        columns=_COLUMNS,
        rows=[map(_markdown_text, _cells(each)) for each in notable[:MOST_MARKDOWN_ROWS]],
        not_shown=len(notable[MOST_MARKDOWN_ROWS:]),
    )


def as_junit(comparison: Comparison, strict: bool) -> str:
    suite = ElementTree.Element("testsuite", name="fftrig compare", errors="0")
    for judgement in comparison.judgements:
        name, verdict, base, new, ratio, interval, reason = map(printable, _cells(judgement))
        case = ElementTree.SubElement(suite, "testcase", classname="benchmarks", name=name)
        figures = f"{base} to {new}, ratio {ratio} ({interval})" if judgement.time else ""
        message = "; ".join(filter(None, [verdict, figures, reason]))
        if judgement.verdict.fails_gate(strict):
            ElementTree.SubElement(case, "failure", type=verdict, message=message)
        elif judgement.verdict.fails_gate(strict=True):
            ElementTree.SubElement(case, "skipped", message=message)
    for attribute, path in (("tests", "*"), ("failures", "*/failure"), ("skipped", "*/skipped")):
        suite.set(attribute, str(len(suite.findall(path))))
    ElementTree.SubElement(suite, "system-out").text = "\n".join(
        map(printable, comparison.warnings)
    )

    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document.decode() + "\n"


def _cells(judgement: Judgement) -> list[str]:
    figures = [MISSING] * 4
    if time := judgement.time:
        interval = f"{time.low:.3f} to {time.high:.3f}"
        figures = [duration(time.base_s), duration(time.new_s), f"{time.ratio:.3f}", interval]
    return [judgement.name, judgement.verdict, *figures, judgement.reason]


def _markdown_text(text: str) -> str:
    """Character references mean nothing to Markdown, HTML, mathematics or a table."""
    return re.sub(r"[\\`*_\[\]<>|&$~@#!]", lambda mark: f"&#{ord(mark[0])};", printable(text)[:300])
