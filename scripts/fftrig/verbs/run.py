"""Verifies and times transforms, and writes results.json, results.csv, report.html and plots/."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from fftrig import files, gbench, native
from fftrig.errors import Exit
from fftrig.joining import join_processes
from fftrig.sweep import read_sweep
from fftrig.verbs import options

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

    flags.out.mkdir(parents=True, exist_ok=True)
    path = flags.out / "results.json"
    status, has_results = _measure(selection, path, flags.processes)
    if has_results:
        from fftrig.report.publish import publish_sweep  # Slow to load, so after usage errors.

        publish_sweep(read_sweep(path), flags.out, flags.plot_formats)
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
    options.add_plot_formats(parser)
    return parser


def _measure(selection: Sequence[str], path: Path, processes: int) -> tuple[int, bool]:
    """Keeps all that was measured at `path`. Returns the exit status, and whether it wrote."""
    documents = []
    worst = 0
    for process in range(processes):
        if processes > 1:
            print(f"Process {process + 1} of {processes}", file=sys.stderr, flush=True)
        target = path.with_name(".next-process.json") if process else path
        earlier = files.identity(target)
        worst = max(worst, native.run(PROGRAM, [*selection, "--results", str(target)]))
        if files.identity(target) != earlier:
            documents.append(gbench.read_document(target))
            if process:
                gbench.write_document(join_processes(documents, path))
                target.unlink()
        if worst > Exit.FOUND_FAULT:
            break
    return worst, bool(documents)
