"""Invented results in the formats that the programs write."""

import json
import math
import random
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLE_SWEEP = ROOT / "bench/tests/data/results-v1.json"
DATA = Path(__file__).parent / "data"
AWKWARD_NAME = "=1+1 <script>document.title='hit'</script> $x^$ \"it's\" a/../b|c [red]"


def row(name, time, unit="ns", **more):
    kind = {"run_type": "iteration", "iterations": 10}
    times = {"real_time": time, "cpu_time": time, "time_unit": unit}
    return {"name": name, "run_name": name, **kind, **times, **more}


def failed_row(name, message="boom"):
    return row(name, 0, error_occurred=True, error_message=message)


def write(path, rows, **context):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"context": {"host_name": "a", **context}, "benchmarks": rows}))
    return path


def noisy_rows(rng, times, between=0.01, within=0.02, repetitions=9):
    """One process."""
    rows = []
    for name, time in times.items():
        level = time * rng.lognormvariate(0, between)
        rows += [row(name, level * rng.lognormvariate(0, within)) for _ in range(repetitions)]
    return rows


def write_side(folder, times, processes=10, **noise):
    rng = random.Random(folder.name)
    for process in range(processes):
        write(folder / f"{process}.json", noisy_rows(rng, times, **noise))
    return folder


def sweep(suite, seconds, libraries=("fftrig", "cufft"), **context):
    """`suite` has (family, descriptor, calls); `seconds(library, case)` is None if unsupported."""
    rows, cases = [], []
    for family, descriptor, calls in suite:
        case = {**_case(descriptor), "family": family, "calls": calls, "results": []}
        case["copy"] = {"benchmark": f"copy/{descriptor}", "bytes": case["bytes"]}
        for library in ("copy", *libraries):
            name, time = f"{library}/{descriptor}", seconds(library, case)
            rows += [row(name, time * wobble, "s") for wobble in (1.001, 1, 0.999) if time]
            if library != "copy":
                facts = {"rel_l2_error": case["error_bound"] / 3, "plan_cold_s": 0.1}
                status = {"status": "ok" if time else "unsupported", "reason": ""}
                result = {"library": library, "benchmark": name, "plan_cached_s": 1e-4}
                case["results"].append(result | status | facts)
        cases.append(case)
    own = {"format_version": 1, "device": "Test GPU", "planned_cases": len(cases)}
    versions = {"libraries": dict.fromkeys(libraries, "1.0")}
    return {"context": own | versions | context, "benchmarks": rows, "cases": cases}


def study(times, execution_s=1e-3, calls=1, **context):
    """`times[library][mode]` has the seconds of each transform's plan, or None if it failed."""
    rows, cases = [], {}

    def add(name, index, seconds, **facts):
        descriptor = f"scfo{16 * (index + 1)}"
        name = name.replace("*", descriptor)
        rows.append(row(name, seconds, "s") if seconds else failed_row(name))
        status = {"status": "ok" if seconds else "failed", "reason": "" if seconds else "boom"}
        result = {"benchmark": name, "descriptor": descriptor, "calls": calls} | status | facts
        cases.setdefault(descriptor, []).append(result)

    for index, _ in enumerate(times.get("fftrig", {}).get("jit", ())):
        add("execution/fftrig/*", index, execution_s, experiment="execution", library="fftrig")
    for library, modes in times.items():
        for mode, own in modes.items():
            for index, seconds in enumerate(own):
                facts = {"experiment": "plan", "library": library, "mode": mode}
                parts = {"loading_s": seconds} if library == "fftrig" else {}
                add(f"plan/{library}/*/{mode}", index, seconds, **facts, **parts)
    own = {"format_version": 1, "device": "Test GPU", "libraries": dict.fromkeys(times, "1.0")}
    listed = [{"name": name, "results": results} for name, results in cases.items()]
    return {"context": own | context, "benchmarks": rows, "cases": listed}


def write_tree(path, tree):
    path.write_text(json.dumps(tree))
    return path


def sweep_file(name, times, suite, **context):
    """`times` has a list of seconds for each library. A copy takes 1 s."""
    descriptors = [descriptor for _, descriptor, _ in suite]

    def seconds(library, case):
        return times[library][descriptors.index(case["descriptor"])] if library in times else 1

    return write_tree(Path(f"{name}.json"), sweep(suite, seconds, times, **context))


def _case(descriptor):
    match = re.fullmatch(r"(.)(..).(?:(\d+)\.)?([\dx]+)(?:\*(\d+))?", descriptor)
    letter, kind, m, lengths, k = match.groups("1")
    lengths = [int(length) for length in lengths.split("x")]
    points, batch, width = math.prod(lengths), int(m) * int(k), {"s": 1, "d": 2}[letter]
    share = 1 if kind[0] == "c" else 0.5
    return {
        "descriptor": descriptor,
        "type": {"rf": "r2c", "rb": "c2r"}.get(kind, "c2c"),
        "precision": {"s": "single", "d": "double"}[letter],
        "lengths": lengths,
        "m": int(m),
        "k": int(k),
        "bytes": 16 * width * share * points * batch,
        "flops": 5 * share * points * math.log2(points) * batch,
        "error_bound": 2
        * {"s": 2**-24, "d": 2**-53}[letter]
        * math.sqrt(max(1, math.log2(points))),
    }
