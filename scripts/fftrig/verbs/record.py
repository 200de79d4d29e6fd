"""Runs an unchanged cuFFT, FFTW or fftrig program, and writes its transforms as a suite."""

import re
import shlex
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from fftrig import console, files, preloading
from fftrig.errors import Exit
from fftrig.preloading import Calls
from fftrig.units import counted
from fftrig.verbs import options

_EMPTY_BATCH = re.compile(r"\*0\b|^....0\.")  # K or M is 0, so there is nothing to time.


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("record", __doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="SUITE")
    flags, command = preloading.parse(parser, arguments)
    files.require_distinct([flags.out], [Path(shutil.which(command[0]) or command[0])])
    beside = None if files.is_stream(flags.out) else flags.out.parent
    if beside:
        beside.mkdir(parents=True, exist_ok=True)

    done = preloading.run(command, accelerates=False, beside=beside)
    named: Counter[str] = Counter()
    remarks = []
    for calls, count in done.counts.items():
        if is_kept := bool(calls.descriptor) and not _EMPTY_BATCH.search(calls.descriptor):
            named[calls.descriptor] += count
        if calls.remark:
            remarks.append(_remark(calls, count, is_kept))
    for remark in remarks:
        console.progress(f"fftrig: {remark}")
    if done.status:
        console.progress(f"fftrig: the program ended with status {done.status}")
    if not named:
        console.progress(f"fftrig: nothing was recorded: {_why_nothing(done)}")
        return done.status or Exit.BAD_INPUT
    files.write_atomically(flags.out, _suite(command, named, remarks))
    totals = f"{counted(len(named), 'transform')} in {counted(named.total(), 'call')}"
    console.progress(f"fftrig: recorded {totals}: {flags.out}")
    return done.status


def _remark(calls: Calls, count: int, is_kept: bool) -> str:
    what = f"{counted(count, 'call')} of {calls.library}"
    if is_kept:
        return f"{calls.descriptor} stands for {what} where {calls.remark}"
    return f"left out {what}: {calls.remark}"


def _why_nothing(done: preloading.Run) -> str:
    if done.counts:
        return "fftrig can name none of the program's transforms"
    if preloading.knows_cufft():
        return preloading.why_nothing(done, "cuFFT or FFTW, nor of fftrig")
    cause = preloading.why_nothing(done, "FFTW, nor of fftrig")
    return f"{cause}. This fftrig was built without cuFFT's header, so it cannot see cuFFT"


def _suite(command: Sequence[str], named: Mapping[str, int], remarks: Sequence[str]) -> str:
    comments = (f"Recorded from: {shlex.join(command)}", *remarks)
    lines = [f"# {console.abridged(console.printable(each))}" for each in comments]
    lines += [f"{descriptor} calls={count}" for descriptor, count in named.items()]
    return "\n".join(lines) + "\n"
