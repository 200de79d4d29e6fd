"""Renders stored results. Several results, from different machines, are set side by side."""

from collections.abc import Sequence
from pathlib import Path

from fftrig.errors import Exit
from fftrig.report.hardware import line_up
from fftrig.report.publish import publish_lineup, publish_sweep
from fftrig.sweep import OURS, read_sweep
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

    sweeps = [read_sweep(source) for source in flags.results]
    if len(sweeps) == 1:
        publish_sweep(sweeps[0], flags.out, flags.plot_formats)
    else:
        publish_lineup(line_up(sweeps, flags.library), flags.out, flags.plot_formats)
    return Exit.FINE
