"""Where and how results were measured, as far as their context says."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

from fftrig.errors import InputError
from fftrig.gbench import Fields, text

DEFAULT_RESIDENCY = "warm"
_RESIDENCY_MEANINGS = {
    "warm": "executions back to back, so data that fits the cache stays there",
    "cold": "the cache is emptied before each execution",
    "host": "each execution includes the transfers from and to the host",
}


@dataclass(frozen=True)
class Environment:
    host: str = ""
    device: str = ""
    driver: str = ""
    build: str = ""
    residency: str = DEFAULT_RESIDENCY

    @property
    def residency_meaning(self) -> str:
        return _RESIDENCY_MEANINGS.get(self.residency, self.residency)

    def differences_from(self, other: "Environment") -> dict[str, tuple[str, str]]:
        pairs = {f.name: (getattr(self, f.name), getattr(other, f.name)) for f in fields(self)}
        return {aspect: pair for aspect, pair in pairs.items() if pair[0] != pair[1]}


def environment_of(context: Fields) -> Environment:
    return Environment(
        host=text(context, "host_name"),
        device=text(context, "device") or _processor(context),
        driver=text(context, "driver"),
        build=text(context, "library_build_type"),
        residency=text(context, "residency") or DEFAULT_RESIDENCY,
    )


def require_one_residency(contexts: Iterable[Fields], where: str) -> None:
    modes = sorted({environment_of(context).residency for context in contexts})
    if len(modes) > 1:
        raise InputError(
            f"{where}: measured with --residency {' and '.join(modes)}, which cannot be mixed"
        )


def _processor(context: Fields) -> str:
    """All that Google Benchmark tells of the processor, less the clock rate, which wanders."""
    caches = context.get("caches")
    levels = [each for each in caches if isinstance(each, dict)] if isinstance(caches, list) else []
    parts = [f"L{cache.get('level')} {cache.get('size')} B" for cache in levels[-1:]]
    return ", ".join([f"{count} CPUs", *parts]) if (count := text(context, "num_cpus")) else ""
