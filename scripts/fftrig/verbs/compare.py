"""Judges new results against a base. Each side is the JSON of any Google Benchmark program, or a
folder of such files from repeated runs. Exits with 1 if a benchmark is slower or newly fails."""

from collections.abc import Sequence
from pathlib import Path

from fftrig import gbench
from fftrig.gate.judge import compare
from fftrig.verbs import gate_options, options


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("compare", __doc__)
    parser.add_argument("base", type=Path, metavar="BASE")
    parser.add_argument("new", type=Path, metavar="NEW")
    gate_options.add_policy(parser, "thresholds, in its [gate] table")
    gate_options.add_outputs(parser)
    flags = parser.parse_args(arguments)

    policy = gate_options.policy_from(flags)
    base, new = map(gbench.read_finished_results, (flags.base, flags.new))
    return gate_options.deliver(compare(base, new, policy), flags)
