"""Renders stored results. Several results, from different machines, are set side by side."""

from collections.abc import Sequence
from pathlib import Path

from fftrig import gbench
from fftrig.errors import Exit, InputError
from fftrig.plan_study.publish import publish_study
from fftrig.plan_study.study import is_study, study_of
from fftrig.report.hardware import line_up
from fftrig.report.publish import publish_lineup, publish_sweep
from fftrig.sweep import OURS, results_file, sweep_of
from fftrig.verbs import options


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("report", __doc__)
    parser.add_argument(
        "results", type=Path, nargs="+", metavar="RESULTS", help="a results.json, or its folder"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--library", default=OURS, help="the library by which machines are compared (%(default)s)"
    )
    options.add_plot_formats(parser)
    flags = parser.parse_intermixed_args(arguments)

    documents = [gbench.read_document(results_file(source)) for source in flags.results]
    if len(documents) == 1 and is_study(documents[0]):
        publish_study(study_of(documents[0]), flags.out, flags.plot_formats)
        return Exit.FINE
    if studies := [document.path for document in documents if is_study(document)]:
        raise InputError(f"{studies[0]}: a study of plan times is rendered by itself")

    sweeps = [sweep_of(document) for document in documents]
    if len(sweeps) == 1:
        publish_sweep(sweeps[0], flags.out, flags.plot_formats)
    else:
        publish_lineup(line_up(sweeps, flags.library), flags.out, flags.plot_formats)
    return Exit.FINE
