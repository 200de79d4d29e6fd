"""The one command for cron: builds, verifies, measures, stores, detects changes, measures the
suspects again and writes the site. It resumes after a kill, and exits with 1 on a regression."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fftrig import console
from fftrig.errors import Exit
from fftrig.gate.outputs import print_judgements
from fftrig.pipeline.nightly import run_night
from fftrig.pipeline.project import read_project, read_schedule
from fftrig.toml_table import read_settings
from fftrig.verbs import gate_options, options


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("nightly", __doc__)
    gate_options.add_project(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="in place of nightly.folder")
    parser.add_argument("--ref", help="in place of nightly.ref")
    parser.add_argument("--machine", type=options.name, help="in place of nightly.machine")
    flags = parser.parse_args(arguments)

    settings = read_settings(flags.config)
    schedule = read_schedule(settings)
    schedule = replace(
        schedule,
        folder=flags.out.resolve() if flags.out else schedule.folder,
        ref=flags.ref or schedule.ref,
        machine=flags.machine or schedule.machine,
    )
    night, site = run_night(read_project(settings), schedule, gate_options.policy_from(flags))

    if night.remeasured:
        print_judgements([judgement for _, judgement in night.remeasured])
    console.say(f"{'Passed' if night.passed else 'Failed'}: {night.headline}", "bold")
    console.say(f"Site: {site}")
    return Exit.FINE if night.passed else Exit.FOUND_FAULT
