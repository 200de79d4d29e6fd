"""Verifies and times transforms, and writes results.json, results.csv, report.html and plots/."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from fftrig import files, gbench, native
from fftrig.earlier_results import measure_safely
from fftrig.errors import Exit
from fftrig.joining import join_processes
from fftrig.race import OURS
from fftrig.sweep import read_sweep, sweep_of
from fftrig.verbs import baseline_option, options

PROGRAM = "fftrig-bench"


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    if {"-h", "--help"} & set(arguments):
        print(parser.format_help(), flush=True)
        native.become(PROGRAM, ["--help"])
    flags, selection = parser.parse_known_args(arguments)
    if any(word.split("=")[0] == "--results" for word in selection):
        parser.error(f"--results belongs to {PROGRAM}; use --out DIR")
    if any(word.startswith("--benchmark_list_tests") for word in selection):
        native.become(PROGRAM, selection)
    if flags.out is None:
        parser.error("the following arguments are required: --out")
    options.require_report_libraries()
    baseline_option.require_in_the_race(flags.baseline, selection)

    def measure(path: Path) -> int:
        status = _measure(selection, flags.processes, path)
        return _judge_baseline(path, flags.baseline, status) if path.exists() else status

    with files.sole_writer_of(flags.out):
        status, folder = measure_safely(measure, flags.out)
        if folder:
            from fftrig.report.publish import publish_sweep  # Slow to load, so after usage errors.

            publish_sweep(read_sweep(folder), folder, flags.plot_formats)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = options.parser_for("run", __doc__)
    parser.usage = "%(prog)s [DESCRIPTOR...] [--suite S] [--device D] [--library a,b] --out DIR"
    parser.epilog = f"Every other argument goes to {PROGRAM}:"
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to write")
    parser.add_argument(
        "--processes",
        type=options.whole_number(range(1, 1001)),
        default=1,
        metavar="N",
        help="repeat the sweep in N fresh processes, which `fftrig compare` judges best (1)",
    )
    baseline_option.add_to(parser)
    options.add_plot_formats(parser)
    return parser


def _judge_baseline(path: Path, baseline: str | None, status: int) -> int:
    """Records the baseline, and gives its status in place of the program's, which is fftrig's."""
    sweep = sweep_of(baseline_option.recorded(baseline, path))
    if status > Exit.FOUND_FAULT or sweep.baseline == OURS:
        return status
    return Exit.FOUND_FAULT if sweep.has_own_faults else Exit.FINE


def _measure(selection: Sequence[str], processes: int, path: Path) -> int:
    """Keeps all that was measured at `path`, and returns the exit status."""
    if processes == 1:
        return native.run(PROGRAM, [*selection, "--results", str(path)])
    # Only the joined file knows how many processes are planned, so no other may bear its name.
    target = path.with_name(".next-process.json")
    target.unlink(missing_ok=True)
    documents = []
    worst = 0
    for process in range(1, processes + 1):
        print(f"Process {process} of {processes}", file=sys.stderr, flush=True)
        worst = max(worst, native.run(PROGRAM, [*selection, "--results", str(target)]))
        if target.exists():
            documents.append(gbench.read_document(target))
            gbench.write_document(join_processes(documents, path, planned=processes))
            target.unlink()
        if worst > Exit.FOUND_FAULT:
            break
    return worst
