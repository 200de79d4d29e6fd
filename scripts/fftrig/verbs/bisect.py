"""Finds the commit behind a slowdown, with `git bisect` and the A/B test, in its own worktrees.
Commits that do not build are skipped. Exits with 1 if it finds a slowdown."""

from collections.abc import Sequence

from fftrig import console
from fftrig.errors import Exit
from fftrig.gate.outputs import print_comparison
from fftrig.pipeline import git
from fftrig.pipeline.bisection import bisect
from fftrig.pipeline.project import read_project
from fftrig.toml_table import read_settings
from fftrig.verbs import gate_options, options


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("bisect", __doc__)
    parser.add_argument("--good", required=True, metavar="COMMIT", help="one that is fast")
    parser.add_argument("--bad", default="HEAD", metavar="COMMIT", help="a later, slow one (HEAD)")
    gate_options.add_project(parser)
    options.add_work_folder(parser)
    flags, extra = options.parse_with_benchmark_flags(parser, arguments)

    project = read_project(read_settings(flags.config))
    policy = gate_options.policy_from(flags)
    with options.work_folder(flags.out) as folder:
        repository = git.open_repository(project.repository, folder)
        ends = git.resolve(repository, flags.good), git.resolve(repository, flags.bad)
        finding = bisect(project, policy, repository, ends, folder, extra)
        suspects = {commit: git.describe(repository, commit) for commit in finding.suspects}

    print_comparison(finding.ends, strict=False)
    if not suspects:
        console.say(f"{flags.bad} is not measurably slower than {flags.good}: nothing to bisect.")
        return Exit.FINE
    if len(suspects) == 1:
        console.say(f"The first slow commit is {finding.suspects[0]}", "bold")
    else:
        console.say("Some commits could not be judged. The first slow one is among:", "bold")
    for description in suspects.values():
        console.say(f"  {description}")
    return Exit.FOUND_FAULT
