"""The command that would settle the suspects of a comparison."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from fftrig import benchmark_names, race
from fftrig.environment import environment_of
from fftrig.formats.parsing import FORMAT_FIELD
from fftrig.gate.verdicts import Comparison
from fftrig.gbench import Results, text

PLACEHOLDERS = ("BASE", "NEW")
MOST_SELECTION_CHARACTERS = 2000  # Beyond it the command measures all, and is still right.


def after_compare(comparison: Comparison, base: Results, new: Results) -> Comparison:
    """Names the two commits or the two programs, if the results tell them apart."""
    names = [suspect.name for suspect in comparison.suspects]
    commits, programs = (
        [text(side.contexts[0], key).strip() for side in (base, new)]
        for key in ("commit", "executable")
    )
    is_usable = not any(each == "unknown" or each.endswith("-dirty") for each in commits)
    selection = [] if FORMAT_FIELD in new.contexts[0] else _filter(names)
    if comparison.baseline not in ("", race.OURS):  # Those are fftrig's, and not the baseline's.
        return _with_command(comparison, PLACEHOLDERS, selection)
    if is_usable and _tell_apart(commits):
        return _with_command(comparison, commits, selection)
    if _tell_apart(programs):
        return _with_command(comparison, programs, [*_own_selection(new, names), *selection])
    return _with_command(comparison, PLACEHOLDERS, selection)


def after_ab(comparison: Comparison, words: Sequence[str], extra: Sequence[str]) -> Comparison:
    """`words` follow `fftrig ab`. The next run drops what is decided after its first rounds."""
    return _with_command(comparison, words, extra)


def _tell_apart(versions: Sequence[str]) -> bool:
    return len(set(versions)) == 2 and all(v and not v.startswith("-") for v in versions)


def _filter(names: Sequence[str]) -> list[str]:
    expression = benchmark_names.filter_expression(names)
    is_short = len(expression) <= MOST_SELECTION_CHARACTERS
    return [f"--benchmark_filter={expression}"] if is_short else []


def _own_selection(results: Results, names: Sequence[str]) -> list[str]:
    """fftrig's benchmark program has no transforms but those that it is given."""
    context = results.contexts[0]
    if not (libraries := race.libraries_of(context)):
        return []
    # A plug-in cannot be found by its name alone, so it is asked for only if it is a suspect.
    suspected = set(map(race.library_of, names))
    wanted = [name for name in libraries if name in suspected] or [*libraries][:1]
    descriptors = dict.fromkeys(name.split("/")[1] for name in names if "/" in name)
    flags = {"--library": ",".join(wanted), "--device": text(context, "device_id")}
    flags |= {f"--{part}": value for part, value in environment_of(context).method.items()}
    return [*descriptors, *(word for pair in flags.items() if pair[1] for word in pair)]


def _with_command(comparison: Comparison, words: Sequence[str], extra: Sequence[str]) -> Comparison:
    if not comparison.suspects:
        return comparison
    baseline = [f"--baseline={comparison.baseline}"] if comparison.baseline else []
    command = shlex.join(["fftrig", "ab", *words, *baseline, *(["--", *extra] if extra else [])])
    return replace(comparison, settle_command=command)
