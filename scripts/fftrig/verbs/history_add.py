"""`fftrig history add`: from results to runs."""

import argparse
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from fftrig import console, gbench, race
from fftrig.errors import Exit, InputError
from fftrig.formats.parsing import GOOGLE_BENCHMARK
from fftrig.gbench import Document
from fftrig.history.machines import default_machine
from fftrig.history.store import open_history, parse_date
from fftrig.history.warnings import BY_DATE
from fftrig.joining import recorded_commit, require_same_device, split_by_commit
from fftrig.pipeline import commit_graph, git
from fftrig.pipeline.project import read_commit_url, read_repository, read_schedule
from fftrig.toml_table import read_settings
from fftrig.units import counted
from fftrig.verbs import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, metavar="RESULTS", help="a file, or a folder of them")
    parser.add_argument("--commit", type=options.name, metavar="ID", help="default: the results'")
    parser.add_argument("--date", metavar="ISO8601", help="default: the results'")
    add_repository(parser)


def add_repository(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--repository", type=Path, metavar="DIR", help="order runs by its git ancestry, not by date"
    )


def repository_of(flags: argparse.Namespace) -> tuple[Path | None, str]:
    """The one that is given or that the settings name, and the address of its commits."""
    if not flags.config:
        return flags.repository, ""
    settings = read_settings(flags.config)
    own = read_repository(settings)
    named = own if isinstance(own, Path) and git.is_repository(own) else None
    return flags.repository or named, read_commit_url(settings)


def add(flags: argparse.Namespace) -> int:
    """Stores one run for each commit in the results. Adding them again changes nothing."""
    groups = split_by_commit(gbench.read_documents(flags.results))
    if len(groups) > 1 and flags.commit:
        recorded = ", ".join(recorded_commit(group[0])[:12] for group in groups[:5])
        raise InputError(
            f"{flags.results} holds the results of {len(groups)} commits ({recorded}); "
            "without --commit, each becomes a run"
        )
    repository, url = repository_of(flags)
    machine = flags.machine or (flags.config and read_schedule(read_settings(flags.config)).machine)
    runs = [(_commit(group, flags, repository), _date(group, flags), group) for group in groups]
    for _, _, documents in runs:
        for document in documents:
            gbench.require_finished(document)
            require_same_device(documents[0], document)

    stored = []
    with open_history(flags.db, writing=True, create=True) as history:
        for commit, date, documents in runs:
            results = gbench.collect(flags.results, documents)
            name = machine or default_machine(documents[0].context)
            history.add(results, machine=name, commit=commit, date=date)
            stored.append(
                f"Stored {counted(len(results.trials), 'benchmark')} of {commit} on {name}."
            )
        if repository:
            commit_graph.link(history, repository, url)
        added, all_runs = {commit for commit, _, _ in runs}, history.stored_runs()
    for line in stored:
        console.progress(line)
    if any(run.commit in added and not run.hash for run in all_runs) and len(all_runs) > 1:
        console.progress(
            f"warning: ordered by date, so {BY_DATE}; --repository DIR orders by git ancestry"
        )
    elif repository and git.git(repository, "rev-parse", "--is-shallow-repository") == "true":
        console.progress(f"warning: {repository} is a shallow clone, so dates order what it lacks")
    return Exit.FINE


def _commit(
    documents: Sequence[Document], flags: argparse.Namespace, repository: Path | None
) -> str:
    baseline = race.gated_library(*(document.context for document in documents))
    if not flags.commit and baseline not in ("", race.OURS):
        # With the same commit in every run, each step would be put down to the machine.
        raise InputError(
            f"{flags.results} records the commit of {race.OURS}, but its baseline is {baseline}; "
            f"give the commit or the version of {baseline} as --commit"
        )
    if not (commit := flags.commit or recorded_commit(documents[0])):
        raise InputError(f"{flags.results} does not record its commit; give --commit")
    if not repository or commit_graph.lasting_hashes(repository, [commit]):
        return commit
    # A name such as HEAD will soon mean another commit.
    if found := git.resolve_all(repository, [commit] if commit.isprintable() else []):
        return found[commit]
    if flags.repository:
        raise InputError(f"{repository}: '{commit}' is not a commit; fetch it, or give --commit")
    return commit


def _date(documents: Sequence[Document], flags: argparse.Namespace) -> str:
    first = documents[0]
    if (date := flags.date or gbench.text(first.context, "date")) not in ("", "unknown"):
        return parse_date(date)
    if gbench.format_of(first) == GOOGLE_BENCHMARK:
        raise InputError(f"{flags.results} does not record its date; give --date")
    return datetime.fromtimestamp(first.path.stat().st_mtime, UTC).isoformat()  # It never has one.
