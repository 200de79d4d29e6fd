"""The arguments and the output that the verbs of the gate share."""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from fftrig import console, files
from fftrig.gate import outputs
from fftrig.gate.policy import DIRECTIONS, GatedCounter, Policy, Thresholds, read_policy
from fftrig.gate.verdicts import Comparison
from fftrig.pipeline.project import DEFAULT_FILE
from fftrig.toml_table import parse_fraction, read_settings
from fftrig.verbs import options


def add_policy(parser: argparse.ArgumentParser, config_help: str) -> None:
    def fraction(text: str) -> float:
        try:
            return parse_fraction(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    def counter(text: str) -> tuple[str, bool]:
        name, _, better = text.rpartition("=")
        if not name or better not in DIRECTIONS:
            raise argparse.ArgumentTypeError(f"must be NAME=lower or NAME=higher, not '{text}'")
        return name, better == "higher"

    parser.add_argument("--config", type=Path, metavar="TOML", help=config_help)
    parser.add_argument(
        "--min-effect", type=fraction, metavar="3%", help="the smallest change that matters"
    )
    parser.add_argument(
        "--baseline",
        type=options.name,
        metavar="NAME",
        help="the one library of a race that is judged (default: that of the results)",
    )
    parser.add_argument(
        "--counter",
        type=counter,
        action="append",
        default=[],
        metavar="NAME=lower|higher",
        help="gate this counter too, and say which way is better; may be repeated",
    )


def add_project(parser: argparse.ArgumentParser) -> None:
    add_policy(parser, "the project and its thresholds (default: %(default)s)")
    parser.set_defaults(config=DEFAULT_FILE)


def policy_from(flags: argparse.Namespace) -> Policy:
    if flags.config:
        policy = read_policy(read_settings(flags.config), flags.min_effect)
    else:
        policy = Policy(Thresholds(flags.min_effect or Thresholds.min_effect))
    min_effect = policy.thresholds.min_effect
    added = [GatedCounter(name, higher, min_effect) for name, higher in flags.counter]
    counters = {counter.name: counter for counter in (*policy.counters, *added)}
    return replace(
        policy, counters=tuple(counters.values()), baseline=flags.baseline or policy.baseline
    )


def add_outputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--strict", action="store_true", help="also fail on `inconclusive` and `removed`"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument(
        "--markdown", type=Path, metavar="FILE", help="write a pull request comment"
    )
    parser.add_argument("--junit", type=Path, metavar="FILE", help="write JUnit XML")


def require_harmless_outputs(flags: argparse.Namespace, inputs: Iterable[Path | None]) -> None:
    files.require_distinct([flags.markdown, flags.junit], [*inputs, flags.config])


def deliver(comparison: Comparison, flags: argparse.Namespace) -> int:
    for warning in comparison.warnings:
        console.progress(f"warning: {warning}")
    if flags.json:
        print(outputs.as_json(comparison, flags.strict), end="")
    else:
        outputs.print_comparison(comparison, flags.strict)
    for path, spell in ((flags.markdown, outputs.as_markdown), (flags.junit, outputs.as_junit)):
        if path:
            files.write_atomically(path, spell(comparison, flags.strict))
    return comparison.exit_status(flags.strict)
