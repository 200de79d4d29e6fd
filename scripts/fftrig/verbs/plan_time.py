"""Times the making of plans, and writes results.json, results.csv, report.html and plots/."""

from collections.abc import Sequence
from pathlib import Path

from fftrig import files, native, race
from fftrig.authorship import RESULTS
from fftrig.earlier_results import measure_safely
from fftrig.errors import Exit
from fftrig.plan_study.study import Study, study_of
from fftrig.verbs import baseline_option, options

PROGRAM, VERB = "fftrig-bench", "plan-time"


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for(VERB, __doc__)
    parser.usage = "%(prog)s [DESCRIPTOR...] [--suite S] [--device D] --out DIR"
    parser.epilog = f"Every other argument goes to {PROGRAM}:"
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder to write"
    )
    baseline_option.add_to(parser)
    options.add_plot_formats(parser)
    if {"-h", "--help"} & set(arguments):
        print(parser.format_help(), flush=True)
        native.become(PROGRAM, [VERB, "--help"])
    flags, selection = parser.parse_known_args(arguments)
    if any(word.split("=")[0] == "--results" for word in selection):
        parser.error(f"--results belongs to {PROGRAM}; use --out DIR")
    options.require_report_libraries()
    baseline_option.require_in_the_race(flags.baseline, _as_a_sweep(selection))

    def measure(path: Path) -> int:
        return native.run(PROGRAM, [VERB, *selection, "--results", str(path)])

    with files.sole_writer_of(flags.out):
        status, folder = measure_safely(measure, flags.out)
        if folder:
            from fftrig.plan_study.publish import publish_study  # Slow to load, so not before.

            study = study_of(baseline_option.recorded(flags.baseline, folder / RESULTS))
            publish_study(study, folder, flags.plot_formats)
            status = _of_the_baseline(study, status)
    return status


def _as_a_sweep(selection: Sequence[str]) -> list[str]:
    """Without the flags that only a study has."""
    parser = options.parser_for(VERB, None)
    for flag in ("--repetitions", "--ranks", "--programs"):
        parser.add_argument(flag)
    return parser.parse_known_args(selection)[1]


def _of_the_baseline(study: Study, status: int) -> int:
    """The program's own status is about fftrig."""
    judged = race.gated_library(study.context)
    if status > Exit.FOUND_FAULT or judged in ("", race.OURS):
        return status
    statuses = {plan.status for plan in study.plans if plan.library == judged}
    return Exit.FOUND_FAULT if statuses & {"wrong", "failed"} else Exit.FINE
