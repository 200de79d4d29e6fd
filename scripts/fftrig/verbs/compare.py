"""Judges new results against a base. Each side is a results file of Google Benchmark,
pytest-benchmark, hyperfine, Catch2 or nvbench, or a folder of such files from repeated runs. Exits
with 1 if a benchmark is slower or newly fails."""

from collections.abc import Sequence
from pathlib import Path

from fftrig import gbench
from fftrig.gate import settling
from fftrig.gate.judge import compare
from fftrig.gate.noise import Pasts
from fftrig.gbench import Results
from fftrig.joining import require_one_commit
from fftrig.verbs import gate_options, options


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("compare", __doc__)
    parser.add_argument("base", type=Path, metavar="BASE")
    parser.add_argument("new", type=Path, metavar="NEW")
    gate_options.add_policy(parser, "thresholds, in its [gate] table")
    parser.add_argument(
        "--db", type=Path, metavar="FILE", help="a history, which shows each benchmark's own noise"
    )
    parser.add_argument(
        "--machine", type=options.name, metavar="NAME", help="whose history (default: that of NEW)"
    )
    gate_options.add_outputs(parser)
    flags = parser.parse_args(arguments)
    if flags.machine and not flags.db:
        parser.error("--machine needs --db")

    inputs = [*gbench.paths_in(flags.base), *gbench.paths_in(flags.new), flags.db]
    gate_options.require_harmless_outputs(flags, inputs)
    policy = gate_options.policy_from(flags)
    base, new = _read_side(flags.base), _read_side(flags.new)
    pasts = _read_pasts(flags.db, new, flags.machine) if flags.db else None
    comparison = compare(base, new, policy, pasts)
    return gate_options.deliver(settling.after_compare(comparison, base, new), flags)


def _read_side(source: Path) -> Results:
    documents = gbench.read_documents(source)
    for document in documents:
        gbench.require_finished(document)
    require_one_commit(source, documents)
    return gbench.collect(source, documents)


def _read_pasts(database: Path, new: Results, machine: str | None) -> Pasts:
    from fftrig.history.pasts import past_times  # Slow to load, and seldom needed.

    return past_times(database, new.contexts[0], machine)
