"""What a Catch2 program, version 2 or 3, writes with --reporter xml."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from fftrig.formats import rows
from fftrig.formats.rows import Converted, Row

_FAULTS = ("Expression[@success='false']", "Exception", "FatalErrorCondition", "Failure")


def recognises(root: Element) -> bool:
    return root.tag in ("Catch", "Catch2TestRun")


def convert(root: Element) -> Converted:
    cases = root.iter("TestCase")
    return {}, [each for case in cases for each in _benchmarks(case, "", _failure(case))]


def _failure(case: Element) -> str:
    """The time of a test case that fails may be that of a wrong result."""
    if case.find("OverallResult[@success='false']") is None:
        return ""
    faults = (fault for path in _FAULTS for fault in case.iterfind(f".//{path}"))
    cause = next((fault.findtext("Original") or fault.text or "" for fault in faults), "")
    return f"its test case fails: {' '.join(cause.split())}".removesuffix(": ")


def _benchmarks(parent: Element, prefix: str, failure: str) -> Iterator[list[Row]]:
    prefix += f"{parent.attrib['name']}/"
    for child in parent:
        if child.tag == "Section":
            yield from _benchmarks(child, prefix, failure)
        elif child.tag == "BenchmarkResults":
            yield _rows(prefix + child.attrib["name"], child, failure)


def _rows(name: str, results: Element, failure: str) -> list[Row]:
    parts = {child.tag: child.attrib for child in results}
    if "failed" in parts:
        return rows.failed(name, parts["failed"]["message"])
    if failure:
        return rows.failed(name, failure)
    mean_ns, deviation_ns = (float(parts[key]["value"]) for key in ("mean", "standardDeviation"))
    spread = deviation_ns / mean_ns if mean_ns else 0.0
    return rows.summed_up(name, mean_ns * 1e-9, int(results.attrib["samples"]), spread, {})
