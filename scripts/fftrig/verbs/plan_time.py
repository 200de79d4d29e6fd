"""Times the making of plans, and writes results.json, results.csv, report.html and plots/."""

from collections.abc import Sequence
from pathlib import Path

from fftrig import files, gbench, native
from fftrig.authorship import RESULTS
from fftrig.earlier_results import measure_safely
from fftrig.plan_study.study import study_of
from fftrig.verbs import options

PROGRAM, VERB = "fftrig-bench", "plan-time"


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for(VERB, __doc__)
    parser.usage = "%(prog)s [DESCRIPTOR...] [--suite S] [--device D] --out DIR"
    parser.epilog = f"Every other argument goes to {PROGRAM}:"
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder to write"
    )
    options.add_plot_formats(parser)
    if {"-h", "--help"} & set(arguments):
        print(parser.format_help(), flush=True)
        native.become(PROGRAM, [VERB, "--help"])
    flags, selection = parser.parse_known_args(arguments)
    if any(word.split("=")[0] == "--results" for word in selection):
        parser.error(f"--results belongs to {PROGRAM}; use --out DIR")
    options.require_report_libraries()

    def measure(path: Path) -> int:
        return native.run(PROGRAM, [VERB, *selection, "--results", str(path)])

    with files.sole_writer_of(flags.out):
        status, folder = measure_safely(measure, flags.out)
        if folder:
            from fftrig.plan_study.publish import publish_study  # Slow to load, so not before.

            study = study_of(gbench.read_document(folder / RESULTS))
            publish_study(study, folder, flags.plot_formats)
    return status
