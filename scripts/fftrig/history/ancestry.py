"""The part of a repository's commit graph that a history has stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import TopologicalSorter

from fftrig.history.records import Run


@dataclass(frozen=True)
class Commit:
    hash: str
    parents: tuple[str, ...] = ()
    subject: str = ""
    author: str = ""
    url: str = ""


@dataclass(frozen=True)
class Ancestry:
    commits: Mapping[str, Commit]

    def commit(self, revision: str) -> Commit:
        return self.commits.get(revision) or Commit(revision)

    def ancestors(self, revision: str) -> set[str]:
        """With the commit itself."""
        found, pending = set(), [revision]
        while pending:
            if (each := pending.pop()) in self.commits and each not in found:
                found.add(each)
                pending += self.commits[each].parents
        return found

    def between(self, good: str, bad: str) -> tuple[str, ...]:
        """What `bad` has and `good` lacks, newest first. Nothing if no stored commit joins them."""
        old, new = self.ancestors(good), self.ancestors(bad)
        return (
            tuple(sorted(new - old, key=self._rank.__getitem__, reverse=True)) if old & new else ()
        )

    def rebased(self, revision: str, onto: str) -> str | None:
        """The one commit under `onto` that has the same subject and author."""
        old = self.commit(revision)
        new = map(self.commit, self.ancestors(onto) - self.ancestors(revision))
        twins = [c.hash for c in new if (c.subject, c.author) == (old.subject, old.author)]
        return twins[0] if len(twins) == 1 and old.subject else None

    def before_rebase(self, revision: str) -> set[str]:
        """The commits that a rebase has turned into this one."""
        subject = self.commit(revision).subject
        alike = (each.hash for each in self.commits.values() if each.subject == subject)
        return {each for each in alike if self._is_dropped_for(each, revision)}

    def _is_dropped_for(self, old: str, new: str) -> bool:
        # An ancestor is an earlier commit with the same subject, as "Fix a typo" often has.
        return old not in self.ancestors(new) and self.rebased(old, new) == new

    def ordered(self, runs: Sequence[Run]) -> list[Run]:
        """By date, except that a commit's runs come before those of all its descendants."""
        first: dict[str, str] = {}
        for run in runs:
            first[run.hash] = min(run.date, first.get(run.hash, run.date))
        latest: dict[str, str] = {}  # The date of the first run of any descendant.
        for each in reversed(self._rank):
            if dates := [table[each] for table in (first, latest) if each in table]:
                for parent in self.commit(each).parents:
                    latest[parent] = min(*dates, latest.get(parent, dates[0]))

        def place(run: Run) -> tuple[str, int, str, int]:
            date = min(run.date, latest.get(run.hash, run.date))
            return date, self._rank.get(run.hash, -1), run.date, run.id

        return [replace(run, position=n) for n, run in enumerate(sorted(runs, key=place))]

    @cached_property
    def _rank(self) -> dict[str, int]:
        """Parents come before their children."""
        graph = {each.hash: each.parents for each in self.commits.values()}
        return {each: n for n, each in enumerate(TopologicalSorter(graph).static_order())}
