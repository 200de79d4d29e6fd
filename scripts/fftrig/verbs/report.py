"""Renders stored results. Several results, from different machines, are set side by side."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from fftrig import gbench, references
from fftrig.authorship import PAGE, TABLE, require_replaceable
from fftrig.errors import Exit, InputError
from fftrig.gbench import Document
from fftrig.plan_study.publish import publish_study
from fftrig.plan_study.study import is_study, study_of
from fftrig.race import OURS
from fftrig.report.hardware import line_up
from fftrig.report.publish import publish_lineup, publish_sweep
from fftrig.sweep import sweep_of
from fftrig.units import counted
from fftrig.verbs import options

LEAST_PRICE, MOST_PRICE = 1e-9, 1e15


def main(arguments: Sequence[str]) -> int:
    flags = _parse(arguments)
    require_replaceable(flags.out, (TABLE, PAGE))
    documents = [gbench.read_document(references.locate(source)) for source in flags.results]
    if any(map(is_study, documents)):
        _report_study(documents, flags)
        return Exit.FINE

    sweeps = [
        replace(sweep_of(document), label=label or "", price=price)
        for document, label, price in zip_longest(documents, flags.label, flags.price)
    ]
    if len(sweeps) == 1:
        sweep = sweeps[0].judging(flags.baseline) if flags.baseline else sweeps[0]
        publish_sweep(sweep, flags.out, flags.plot_formats)
    else:
        publish_lineup(line_up(sweeps, flags.baseline), flags.out, flags.plot_formats)
    return Exit.FINE


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = options.parser_for("report", __doc__)
    parser.add_argument(
        "results",
        type=Path,
        nargs="+",
        metavar="RESULTS",
        help=f"a results.json, its folder, or an installed run such as {references.PREFIX}h100",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--baseline",
        metavar="NAME",
        help="the library that is judged, or by which machines are compared "
        f"(default: {OURS} if it ran, else the first)",
    )
    parser.add_argument("--library", metavar="NAME", help="the same as --baseline")
    parser.add_argument(
        "--label",
        type=options.name,
        action="append",
        default=[],
        metavar="TEXT",
        help="the machine's name; once for each of RESULTS, in order",
    )
    parser.add_argument(
        "--price",
        type=_price,
        action="append",
        default=[],
        metavar="NUMBER",
        help="what the machine costs, to buy or by the hour; once for each of RESULTS, in order",
    )
    options.add_plot_formats(parser)
    flags = parser.parse_intermixed_args(arguments)

    if len({flags.baseline, flags.library} - {None}) > 1:
        parser.error("--baseline and --library name different libraries; give one of them")
    flags.baseline = flags.baseline or flags.library
    for flag, values in (("--label", flags.label), ("--price", flags.price)):
        if values and len(values) != len(flags.results):
            parser.error(
                f"{flag} is given {counted(len(values), 'time')} for "
                f"{counted(len(flags.results), 'set')} of results; give it once for each, in order"
            )
    if len(set(flags.label)) < len(flags.label):
        parser.error("two machines have the same --label")
    return flags


def _price(text: str) -> float:
    price = gbench.number({"price": text}, "price")
    if not price or not LEAST_PRICE <= price <= MOST_PRICE:
        raise argparse.ArgumentTypeError(
            f"must be a positive number such as 25000 or 2.49, with no unit or comma, not '{text}'"
        )
    return price


def _report_study(documents: Sequence[Document], flags: argparse.Namespace) -> None:
    study = next(filter(is_study, documents))
    if len(documents) > 1:
        raise InputError(f"{study.path}: a study of plan times is rendered by itself")
    if flags.label or flags.price:
        raise InputError("a study of plan times takes neither --label nor --price")
    whole = study_of(study)
    publish_study(
        whole.judging(flags.baseline) if flags.baseline else whole, flags.out, flags.plot_formats
    )
