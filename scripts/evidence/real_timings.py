"""The gate on real timings of fftrig's own kernels.

cd scripts
python3 -m evidence.real_timings prepare DIR   a scratch clone with a guilty commit, and two builds
python3 -m evidence.real_timings gate DIR      a build against itself, and against the slowed one
python3 -m evidence.real_timings bisect DIR    must name the guilty commit

`gate` needs only DIR/fast and DIR/slow, so it can run on a machine without a compiler.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from fftrig import gbench
from fftrig.gate.judge import compare
from fftrig.gate.outputs import print_comparison
from fftrig.gate.policy import Policy
from fftrig.gate.verdicts import Verdict
from fftrig.pipeline.ab import run_ab
from fftrig.pipeline.bisection import bisect
from fftrig.pipeline.builds import Build
from fftrig.pipeline.git import git
from fftrig.pipeline.project import Project

COMPARISONS = 20
BUILD = (
    "scripts/build build -DFFTRIG_BUILD_TESTS=OFF -DFFTRIG_WITH_VKFFT=OFF -DFFTRIG_WITH_CUFFT=OFF "
    "-DFFTRIG_WITH_CLFFT=OFF -- fftrig-bench"
)
PLANNER = "lib/planner/factoring.cpp"
SEARCH = "radix_search(length, max_radix).best()"


def prepare(flags: argparse.Namespace) -> bool:
    """Five commits on top of HEAD. The second does not build, and the fourth slows every kernel."""
    clone = flags.folder / "clone"
    git(Path(__file__).parents[2], "clone", "--quiet", ".", str(clone))
    source = (clone / PLANNER).read_text()
    if SEARCH not in source:
        sys.exit(f"{PLANNER} has changed; update SEARCH")
    # Butterflies of two points give the right results, in many more stages.
    slowed = source.replace(SEARCH, SEARCH.replace("max_radix", "std::min<u64>(max_radix, 2)"))

    def build(name: str) -> None:
        subprocess.run(BUILD, shell=True, cwd=clone, check=True)
        shutil.copy(clone / "build/bin/fftrig-bench", flags.folder / name)

    build("fast")
    for text in (source, "#error", source, slowed, slowed):
        (clone / PLANNER).write_text(text)
        identity = ("-c", "user.name=fftrig", "-c", "user.email=fftrig@example.com")
        git(clone, *identity, "commit", "--all", "--allow-empty", "--message=Edit the planner")
    build("slow")
    return True


def gate(flags: argparse.Namespace) -> bool:
    fast, slow = (
        Build(Project(shlex.quote(str(flags.folder / name))), flags.folder, _selection(flags))
        for name in ("fast", "slow")
    )
    window = 2 * flags.processes
    stride = 2 if flags.overlap else window
    verdicts: Counter[str] = Counter()
    passes = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for first in range(0, COMPARISONS * stride, stride):
            runs = [fast.measure(folder / f"{first + index}.json") for index in range(window)]
            # In the order of an A/B run: base, new, new, base.
            base, new = (
                gbench.collect(folder, [run for i, run in enumerate(runs) if i % 4 in turns])
                for turns in ((0, 3), (1, 2))
            )
            comparison = compare(base, new, Policy())
            passes += not comparison.exit_status(strict=False)
            verdicts.update(judgement.verdict.value for judgement in comparison.judgements)
        device = runs[0].context["device"]
        print(f"{device}: {passes} of {COMPARISONS} comparisons with itself pass; {dict(verdicts)}")
        slowed = run_ab(fast, slow, Policy(), folder / "slowed")
    print_comparison(slowed, strict=False)
    ours = [each.verdict for each in slowed.judgements if each.name.startswith("fftrig/")]
    return passes == COMPARISONS and set(ours) == {Verdict.SLOWER}


def find_commit(flags: argparse.Namespace) -> bool:
    clone = flags.folder / "clone"
    good, guilty, bad = (git(clone, "rev-parse", f"HEAD~{back}") for back in (5, 1, 0))
    project = Project("build/bin/fftrig-bench", build=BUILD)
    with tempfile.TemporaryDirectory(dir=flags.folder) as work:
        finding = bisect(project, Policy(), clone, (good, bad), Path(work), _selection(flags))
    print_comparison(finding.ends, strict=False)
    print(f"Guilty: {guilty}\nFound:  {' '.join(finding.suspects)}")
    return finding.suspects == [guilty]


def _selection(flags: argparse.Namespace) -> tuple[str, ...]:
    device = ("--device", flags.device) if flags.device else ()
    return ("--sizes", flags.sizes, "--batches", flags.batches, "--library", "fftrig", *device)


def main() -> int:
    steps = {"prepare": prepare, "gate": gate, "bisect": find_commit}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=steps)
    parser.add_argument("folder", type=lambda name: Path(name).resolve(), metavar="DIR")
    parser.add_argument("--device")
    parser.add_argument("--sizes", default="1024,4096")
    parser.add_argument("--batches", default="16MiB")
    parser.add_argument("--processes", type=int, default=5, help="on each side of a comparison")
    parser.add_argument(
        "--overlap", action="store_true", help="comparisons share processes, to save time"
    )
    flags = parser.parse_args()
    return 0 if steps[flags.step](flags) else 1


if __name__ == "__main__":
    sys.exit(main())
