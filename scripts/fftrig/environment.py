"""Where and how results were measured, as far as their context says."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

from fftrig.errors import InputError
from fftrig.gbench import Fields, text

# What a timed execution includes. Each is a flag of fftrig-bench, and a field of its results.
METHOD = ("residency", "launch")
_MEANINGS = {
    "warm": "executions back to back, so data that fits the cache stays there",
    "cold": "the cache is emptied before each execution",
    "host": "each execution includes the transfers from and to the host",
    "stream": "launched from the host",
    "graph": "replayed from a CUDA graph, which leaves out the host's launch cost",
}


@dataclass(frozen=True)
class Environment:
    host: str = ""
    device: str = ""
    driver: str = ""
    build: str = ""
    residency: str = "warm"
    launch: str = "stream"

    @property
    def method(self) -> dict[str, str]:
        """The parts of METHOD that are not at their default."""
        differences = self.differences_from(Environment())
        return {part: differences[part][0] for part in METHOD if part in differences}

    @property
    def method_meaning(self) -> str:
        return "; ".join(_MEANINGS.get(each, each) for each in (self.residency, self.launch))

    def differences_from(self, other: "Environment") -> dict[str, tuple[str, str]]:
        pairs = {f.name: (getattr(self, f.name), getattr(other, f.name)) for f in fields(self)}
        return {aspect: pair for aspect, pair in pairs.items() if pair[0] != pair[1]}


def environment_of(context: Fields) -> Environment:
    return Environment(
        host=text(context, "host_name"),
        device=text(context, "device") or _processor(context),
        driver=text(context, "driver"),
        build=text(context, "library_build_type"),
        residency=text(context, "residency") or Environment.residency,
        launch=text(context, "launch") or Environment.launch,
    )


def require_one_method(
    contexts: Iterable[Fields], where: str, stored: Sequence[Environment] = ()
) -> None:
    environments = [*map(environment_of, contexts), *stored]
    for part in METHOD:
        if len(used := sorted({getattr(each, part) for each in environments})) > 1:
            raise InputError(
                f"{where}: measured with --{part} {' and '.join(used)}, which cannot be mixed"
            )


def _processor(context: Fields) -> str:
    """All that Google Benchmark tells of the processor, less the clock rate, which wanders."""
    caches = context.get("caches")
    levels = [each for each in caches if isinstance(each, dict)] if isinstance(caches, list) else []
    parts = [f"L{cache.get('level')} {cache.get('size')} B" for cache in levels[-1:]]
    return ", ".join([f"{count} CPUs", *parts]) if (count := text(context, "num_cpus")) else ""
