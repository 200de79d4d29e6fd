"""Writes the study's table, summary and page."""

from collections.abc import Sequence
from pathlib import Path

from fftrig import console, files, units
from fftrig.authorship import TABLE
from fftrig.plan_study import peers, plots
from fftrig.plan_study.advice import Advice, advise
from fftrig.plan_study.start_up import start_up_of
from fftrig.plan_study.study import MODE_TITLES, PARTS, Plan, Study
from fftrig.race import OURS
from fftrig.report.publish import draw_plots, write_page

MOST_FAULTS_SHOWN = 3

_COLUMNS = (
    *("library", "descriptor", "mode", "status", "median_s", "samples"),
    *(f"{part}_s" for part in PARTS),
    *("compilations", "execution_s", "break_even", "family", "reason", "calls"),
)
_PLOTS = {
    "plan-time": plots.times_by_mode,
    "plan-parts": plots.time_by_part,
    "programs": plots.time_by_programs,
}


def publish_study(study: Study, folder: Path, formats: Sequence[str]) -> None:
    files.write_csv(folder / TABLE, _COLUMNS, (_row(study, plan) for plan in study.plans))
    caveats = _caveats(study)
    advice = advise(study)
    _print_summary(study, caveats, advice)
    write_page(
        folder,
        "plan_study.html.j2",
        study=study,
        titles=MODE_TITLES,
        start_up=start_up_of(study),
        shares=peers.shares(study),
        comparisons=peers.comparisons(study),
        caveats=caveats,
        advice=advice,
        charts=draw_plots(_PLOTS, study, folder, formats),
    )


def _caveats(study: Study) -> list[str]:
    """One broken plug-in fails in every mode of every transform, and would bury the answer."""
    found = [] if study.is_finished else ["The study was cut short."]
    found += [console.abridged(fault) for fault in study.faults[:MOST_FAULTS_SHOWN]]
    if more := len(study.faults[MOST_FAULTS_SHOWN:]):
        found.append(f"results.json has {more} more that failed or came out wrong.")
    return found


def _row(study: Study, plan: Plan) -> list[object]:
    cells = [
        *(plan.library, plan.descriptor, plan.mode, plan.status, plan.median_s, plan.samples),
        *plan.parts.values(),
        None if plan.compilations is None else int(plan.compilations),
        study.execution_s.get(plan.descriptor) if plan.library == OURS else None,
        *(study.break_even(plan), plan.family, plan.reason, plan.calls),
    ]
    return list(map(units.rounded, cells))


def _print_summary(study: Study, caveats: Sequence[str], advice: Advice) -> None:
    transforms = units.counted(len(study.descriptors), "transform")
    console.say(f"Plan times on {study.device}: medians over {transforms}", "bold")
    rows = (
        [library, *(units.duration(study.median_s(library, mode)) for mode in study.modes)]
        for library in study.libraries
    )
    console.print_table(["Library", *study.modes], rows, align="l" + "r" * len(study.modes))
    console.say(study.mode_key, "dim")
    console.say()
    _print_shares(study)
    if start_up := start_up_of(study):
        totals = (
            [mode, units.duration(seconds), units.percent(start_up.share(mode))]
            for mode, seconds in start_up.planning_s.items()
        )
        console.print_table([OURS, "start-up", "of the run"], totals, align="lrr")
        console.say()
    for caveat in caveats:
        console.say(caveat, "yellow")
    for sentence in advice.sentences:
        console.say(f"- {sentence}")
    if advice.commands:
        console.say()
        for line in (advice.lead_in, *advice.commands):
            console.say(line)


def _print_shares(study: Study) -> None:
    if not (shares := peers.shares(study)):
        return
    console.say(
        f"Time of {study.baseline} as a share of each peer's; under 100% is quicker", "bold"
    )
    rows = (
        [peer, *(units.share_of(each.share if each else None) for each in own)]
        for peer, own in shares.by_peer.items()
    )
    console.print_table(["Peer", *shares.titles], rows, align="l" + "r" * len(shares.titles))
    console.say()
