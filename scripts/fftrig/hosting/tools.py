"""The benchmark tools that `fftrig init` knows, and which of them a project seems to use."""

import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from fftrig.pipeline import git

_CMAKE = "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build"
PROGRAM = "build/my-benchmarks"  # Stands in where no program was found.


@dataclass(frozen=True)
class Tool:
    name: str
    build: str
    benchmark: str
    results_flag: str
    packages: str  # Debian's, for a hosted runner.
    cmake_target: str = ""  # An expression for the library that its programs link.


GOOGLE_BENCHMARK = Tool(
    "google-benchmark",
    _CMAKE,
    f"{PROGRAM} --benchmark_repetitions=9",
    "--benchmark_out",
    "cmake g++ libbenchmark-dev",
    r"benchmark(::benchmark)?(_main)?",
)
PYTEST = Tool(
    "pytest-benchmark",
    "",
    "python3 -m pytest --benchmark-only",
    "--benchmark-json",
    "python3-pytest-benchmark",
)
HYPERFINE = Tool("hyperfine", "", f"hyperfine --warmup 3 {PROGRAM}", "--export-json", "hyperfine")
TOOLS = {
    tool.name: tool
    for tool in (
        GOOGLE_BENCHMARK,
        PYTEST,
        HYPERFINE,
        Tool("nvbench", _CMAKE, PROGRAM, "--json ", "cmake g++", r"nvbench::\w+"),
        Tool(
            "catch2",
            _CMAKE,
            f"{PROGRAM} --reporter xml",
            "--out ",
            "cmake g++ catch2",
            r"Catch2::\w+",
        ),
    )
}


def guess(top: Path, name: str | None, benchmark: str | None) -> Tool:
    """What the user has said counts first, and then the files that git tracks."""
    words = set(re.findall(r"\w+", benchmark or ""))
    named = PYTEST if "pytest" in words else HYPERFINE if "hyperfine" in words else None
    chosen = TOOLS[name] if name else named
    for tool in [chosen] if chosen else TOOLS.values():
        if program := _program(top, tool):
            return replace(tool, benchmark=tool.benchmark.replace(PROGRAM, shlex.quote(program)))
    if chosen is PYTEST or (not chosen and not benchmark and _has_pytest_benchmarks(top)):
        # Each commit must import its own code, and not a copy that is installed.
        path = "PYTHONPATH=src " if (top / "src").is_dir() else ""
        return replace(PYTEST, benchmark=path + PYTEST.benchmark)
    tool = chosen or GOOGLE_BENCHMARK
    if (top / "CMakeLists.txt").exists():
        return tool
    return replace(tool, build="make" if (top / "Makefile").exists() else "")


def _tracked(top: Path, pattern: str) -> list[Path]:
    names = git.git(top, "ls-files", "-z", "--", pattern).split("\0")
    return [Path(name) for name in names if name and (top / name).is_file()]


def _program(top: Path, tool: Tool) -> str | None:
    links = rf"(?i:target_link_libraries)\s*\(\s*([\w.-]+)[^)]*\s{tool.cmake_target}[\s)]"
    for path in _tracked(top, "*CMakeLists.txt") if tool.cmake_target else ():
        if match := re.search(links, (top / path).read_text(errors="replace")):
            return str("build" / path.parent / match[1])
    return None


def _has_pytest_benchmarks(top: Path) -> bool:
    texts = ((top / path).read_text(errors="replace") for path in _tracked(top, "*.py"))
    return any(re.search(r"def test\w*\([^)]*\bbenchmark\b", text) for text in texts)
