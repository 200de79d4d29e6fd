"""What planning costs an application that makes each plan once and runs it `calls` times."""

from collections.abc import Mapping
from dataclasses import dataclass

from fftrig.plan_study.study import Study
from fftrig.race import OURS

MODES = ("default", "jit", "disk", "aot")  # A memory cache is empty when a process starts.


@dataclass(frozen=True)
class StartUp:
    calls: Mapping[str, int]  # Of the transforms that were timed in every mode.
    execution_s: float  # Of all those calls.
    planning_s: Mapping[str, float]  # Of all those plans, by mode.

    @property
    def usual_mode(self) -> str:
        """What a user who sets nothing gets after the first run. The disk cache is then on."""
        return "default" if "default" in self.planning_s else "disk"

    def share(self, mode: str) -> float:
        """Of a run that does nothing but plan and execute."""
        return self.planning_s[mode] / (self.planning_s[mode] + self.execution_s)


def start_up_of(study: Study) -> StartUp | None:
    """Only fftrig's executions are timed, so another baseline has none."""
    if study.baseline != OURS:
        return None
    times = {mode: study.times(OURS, mode) for mode in MODES}
    if all(plan.mode != "default" for plan in study.plans):  # An older study.
        del times["default"]
    calls = {
        plan.descriptor: plan.calls
        for plan in study.plans
        if all(plan.descriptor in known for known in (study.execution_s, *times.values()))
    }
    if not calls:
        return None
    return StartUp(
        calls,
        execution_s=sum(count * study.execution_s[each] for each, count in calls.items()),
        planning_s={mode: sum(own[each] for each in calls) for mode, own in times.items()},
    )
