"""The one command for cron: builds, verifies, measures, stores, detects changes, measures the
suspects again, bisects and writes the site. It resumes after a kill, and exits with 1 until each
regression is fixed or accepted."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fftrig import console
from fftrig.errors import Exit
from fftrig.gate.outputs import print_judgements
from fftrig.gate.verdicts import Judgement
from fftrig.history.outputs import print_breakage
from fftrig.pipeline.nightly import run_night
from fftrig.pipeline.nightly_folder import NightlyFolder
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
    policy = gate_options.policy_from(flags)
    report = run_night(read_project(settings), schedule, policy, flags.config)

    if report.remeasured:
        print_judgements(_with_their_bases(report.remeasured))
    for breakage in report.breakages:
        print_breakage(breakage)
    night = report.night
    console.say(f"{'Passed' if night.passed else 'Failed'}: {night.headline}", "bold")
    console.say(f"Site: {NightlyFolder(schedule.folder).site / 'index.html'}")
    return Exit.FINE if night.passed else Exit.FOUND_FAULT


def _with_their_bases(remeasured: Sequence[tuple[str, Judgement]]) -> list[Judgement]:
    """Against several commits, one benchmark can have several rows."""
    if len({base for base, _ in remeasured}) == 1:
        return [judgement for _, judgement in remeasured]
    return [
        replace(each, reason="; ".join(filter(None, [each.reason, f"against {base[:12]}"])))
        for base, each in remeasured
    ]
