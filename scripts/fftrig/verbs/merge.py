"""Joins the shards that `fftrig run --shard i/n` wrote, and reports on the whole sweep."""

from collections.abc import Sequence
from pathlib import Path

from fftrig import files, gbench
from fftrig.authorship import PAGE, RESULTS, TABLE, require_replaceable
from fftrig.errors import Exit
from fftrig.joining import join_shards
from fftrig.report.publish import publish_sweep
from fftrig.sweep import results_file, sweep_of
from fftrig.verbs import options


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("merge", __doc__)
    parser.add_argument("shards", type=Path, nargs="+", metavar="SHARD", help="a file or folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    options.add_plot_formats(parser)
    flags = parser.parse_args(arguments)

    paths, target = list(map(results_file, flags.shards)), flags.out / RESULTS
    files.require_distinct([target], paths)
    require_replaceable(flags.out, (RESULTS, TABLE, PAGE))
    joined = join_shards(list(map(gbench.read_document, paths)), target)
    sweep = sweep_of(joined)
    with files.sole_writer_of(flags.out):
        gbench.write_document(joined)
        publish_sweep(sweep, flags.out, flags.plot_formats)
    return Exit.FOUND_FAULT if sweep.has_own_faults else Exit.FINE
