"""A comparison for the terminal, for programs, for a pull request and for a CI server."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from xml.etree import ElementTree

from fftrig import pages
from fftrig.console import Cell, print_table, printable, say
from fftrig.gate.settling import PLACEHOLDERS
from fftrig.gate.verdicts import Comparison, Judgement, Verdict
from fftrig.units import MISSING, counted, duration

JSON_VERSION = 1
SCREEN_ROWS = 20
OPEN_MARKDOWN_ROWS, MOST_MARKDOWN_ROWS, MOST_MARKDOWN_WARNINGS = 10, 100, 10
# GitHub takes 65,536 characters, and a workflow may add some of its own.
MOST_MARKDOWN_BYTES = 60_000
MOST_COMMAND_CHARACTERS = 4000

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
    parts = {verdict: f"{counts[verdict]} {verdict}" for verdict in Verdict if verdict in counts}
    if comparison.suspects:
        parts[Verdict.INCONCLUSIVE] += f" ({counted(len(comparison.suspects), 'suspect')})"
    tally = ", ".join(parts.values())
    if comparison.baseline:
        tally += f"; only {comparison.baseline} is judged"
    if comparison.exit_status(strict):
        return f"Failed: {tally}"
    return f"Passed, with doubts: {tally}" if comparison.exit_status(True) else f"Passed: {tally}"


def print_judgements(judgements: Sequence[Judgement]) -> None:
    def row(judgement: Judgement) -> list[Cell]:
        name, verdict, *rest = _cells(judgement)
        return [name, (verdict, _STYLES.get(judgement.verdict, "")), *rest]

    print_table(_COLUMNS, map(row, judgements), align="llrrrrl")
    say()


def print_comparison(comparison: Comparison, strict: bool) -> None:
    print_judgements(comparison.judgements)
    alarming = [j for j in comparison.judgements if j.suspect or j.verdict.fails_gate(strict=False)]
    if alarming and len(comparison.judgements) > SCREEN_ROWS:
        say("The worst again, since the table is long:")
        print_judgements(alarming[: SCREEN_ROWS // 2])
    if comparison.settle_command:
        say(_advice(comparison))
        say(f"  {comparison.settle_command}")
        say()
    say(headline(comparison, strict), "bold")


def _advice(comparison: Comparison) -> str:
    advice = "A suspect looks worse, but these runs cannot prove it. To settle that, run this"
    if tuple(comparison.settle_command.split()[2:4]) == PLACEHOLDERS:
        return f"{advice} with two commits, built folders or programs as BASE and NEW:"
    return f"{advice}:"


def as_json(comparison: Comparison, strict: bool) -> str:
    def entry(judgement: Judgement) -> dict[str, object]:
        time = asdict(judgement.time) if judgement.time else {"ratio": None}
        return {
            "name": judgement.name,
            **time,
            "verdict": judgement.verdict,
            "reason": judgement.reason,
            "suspect": judgement.suspect,
            "plan_time": judgement.plan_time and asdict(judgement.plan_time),
            "counters": list(map(asdict, judgement.counters)),
        }

    tree = {
        "format_version": JSON_VERSION,
        "passed": not comparison.exit_status(strict),
        "baseline": comparison.baseline or None,
        "warnings": comparison.warnings,
        "settle_command": comparison.settle_command or None,
        "benchmarks": [entry(judgement) for judgement in comparison.judgements],
    }
    return json.dumps(tree, indent=1) + "\n"


def as_markdown(comparison: Comparison, strict: bool) -> str:
    notable = [each for each in comparison.judgements if each.verdict is not Verdict.SAME]
    rows = [" | ".join(map(_markdown_text, _cells(each))) for each in notable[:MOST_MARKDOWN_ROWS]]
    warnings = list(map(_markdown_text, comparison.warnings[:MOST_MARKDOWN_WARNINGS]))
    if left_out := len(comparison.warnings) - len(warnings):
        warnings.append(f"The log has {counted(left_out, 'more warning')}.")
    command = printable(comparison.settle_command)

    def page(count: int) -> str:
        return pages.render(
            "comparison.md.j2",
            headline=_markdown_text(headline(comparison, strict)),
            warnings=warnings,
            columns=_COLUMNS,
            rows=rows[:count],
            open_rows=OPEN_MARKDOWN_ROWS,
            not_shown=len(notable) - count,
            advice=_advice(comparison),
            command=command if len(command) <= MOST_COMMAND_CHARACTERS else "(see the log)",
        )

    pages_by_length = map(page, range(len(rows), 0, -1))
    fitting = (p for p in pages_by_length if len(p.encode(errors="replace")) <= MOST_MARKDOWN_BYTES)
    return next(fitting, page(0))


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
    notes = [*comparison.warnings]
    if comparison.settle_command:
        notes += [_advice(comparison), comparison.settle_command]
    ElementTree.SubElement(suite, "system-out").text = "\n".join(map(printable, notes))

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
