"""Copies into a history what a git repository knows of its commits."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from fftrig.history.ancestry import Commit
from fftrig.history.store import History
from fftrig.pipeline import git

MOST_OLDER_COMMITS = 1000  # Than any that was measured. In some projects all lines seldom meet.
_HASH = re.compile(r"[0-9a-f]{4,64}")
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?)://(?:[^/]*@)?(?P<site>[\w.-]+(?::\d+)?)/"
    r"|ssh://(?:[^/]*@)?(?P<server>[\w.-]+)(?::\d+)?/|[\w.-]+@(?P<short>[\w.-]+):/?)"
    r"(?P<project>[^?#]+?)(?:\.git)?/*"
)


def web_address(remote: str) -> str:
    """Where the usual forges show the project. A password in the remote's address is left out."""
    if not (match := _REMOTE.fullmatch(remote)):
        return ""
    host = match["site"] or match["server"] or match["short"]
    return f"{match['scheme'] or 'https'}://{host}/{quote(match['project'], '/%')}"


def lasting_hashes(repository: Path, spellings: Iterable[str]) -> dict[str, str]:
    """Of the hashes and tags among them. A branch has moved on since its name was stored."""
    stems = {each: each.removesuffix("-dirty") for each in spellings if each.isprintable()}
    asked = {each: s if _HASH.fullmatch(s) else f"refs/tags/{s}" for each, s in stems.items()}
    found = git.resolve_all(repository, list(asked.values()))
    return {spelled: found[revision] for spelled, revision in asked.items() if revision in found}


def link(history: History, repository: Path, commit_url: str = "") -> None:
    """Places all runs that it can. Commits that a rebase has since dropped stay as stored."""
    runs, stored = history.stored_runs(), history.ancestry().commits
    hashes = lasting_hashes(repository, {run.commit for run in runs if not run.hash})
    known = git.resolve_all(repository, list({run.hash for run in runs if run.hash}))
    if not (measured := {*hashes.values(), *known}):
        return
    address = web_address(git.remote_url(repository))
    url = commit_url or (address and f"{address}/commit/{{commit}}")
    parents = _graph(repository, measured)

    def is_news(commit: str) -> bool:
        # The oldest commit of a shallow clone seems to have no parent.
        return commit not in stored or len(parents[commit]) > len(stored[commit].parents)

    described = _described(repository, list(filter(is_news, parents)))
    old = [
        (c.hash, c.subject, c.author)
        for c in stored.values()
        if url and c.url != _link(url, c.hash)
    ]
    lineage = {c.hash: c.parents for c in stored.values()} | {
        c: parents[c] for c, _, _ in described
    }
    history.add_commits(
        hashes,
        (Commit(c, lineage[c], title, who, _link(url, c)) for c, title, who in [*old, *described]),
    )


def _link(url: str, commit: str) -> str:
    return url.replace("{commit}", commit)


def _graph(repository: Path, measured: set[str]) -> dict[str, tuple[str, ...]]:
    """The parents of each commit, back to where the lines of the measured ones meet."""
    listing = git.git(
        repository, "rev-list", "--topo-order", "--parents", "--stdin", lines=measured
    )
    rows = [line.split() for line in listing.splitlines()]
    oldest = max(index for index, row in enumerate(rows) if row[0] in measured)
    parents: dict[str, tuple[str, ...]] = {}
    awaited: set[str] = set()
    for index, (commit, *own) in enumerate(rows[: oldest + MOST_OLDER_COMMITS]):
        parents[commit] = tuple(own)
        awaited.discard(commit)
        if index >= oldest and not awaited:
            break
        awaited.update(own)
    return parents


def _described(repository: Path, commits: Sequence[str]) -> list[tuple[str, str, str]]:
    if not commits:
        return []
    options = ("--no-walk", "--stdin", "--encoding=UTF-8", "--format=%x00%H%x00%s%x00%aN%x00")
    cells = git.git(repository, "rev-list", *options, lines=commits).split("\0")
    return list(zip(cells[1::4], cells[2::4], cells[3::4], strict=True))
