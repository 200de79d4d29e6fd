"""Runs sweeps as a user would. FFTRIG_BENCH and FFTRIG_FAULTY_BENCH name the programs."""

import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BENCH = os.environ["FFTRIG_BENCH"]
FAULTY_BENCH = os.environ["FFTRIG_FAULTY_BENCH"]
COMPARE_PY = os.environ.get("FFTRIG_COMPARE_PY", "")
SAMPLE = json.loads((Path(__file__).parent / "data/results-v1.json").read_text())


def statuses(case: dict[str, Any]) -> dict[str, str]:
    return {result["library"]: result["status"] for result in case["results"]}


class SweepTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "results.json"

    def run_program(self, program: str, arguments: str) -> subprocess.CompletedProcess[str]:
        command = [program, *arguments.split()]
        return subprocess.run(command, capture_output=True, text=True, cwd=self.folder, check=False)

    def sweep(self, program: str, arguments: str, status: int = 0) -> Any:
        result = self.run_program(program, f"--results results.json {arguments}")
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertEqual(result.stdout, "")
        results = json.loads(self.path.read_text())
        self.assertIn("[{0}/{0}]".format(len(results["cases"])), result.stderr)
        return results

    def test_a_sweep_records_all_that_the_format_promises(self) -> None:
        (self.folder / "suite.txt").write_text("mine srfi16*64 calls=7\n")
        results = self.sweep(BENCH, "--suite suite.txt --library fftrig,fftw")
        (case,) = results["cases"]
        self.assertEqual(results["context"].keys(), SAMPLE["context"].keys())
        self.assertEqual(results["benchmarks"][0].keys(), SAMPLE["benchmarks"][0].keys())
        self.assertEqual(case.keys(), SAMPLE["cases"][0].keys())
        self.assertEqual((case["family"], case["calls"]), ("mine", 7))
        self.assertEqual(case["bytes"], 64 * (16 * 4 + 9 * 8))
        self.assertEqual(case["flops"], 64 * 2.5 * 16 * 4)
        self.assertEqual(statuses(case), {"fftrig": "ok", "fftw": "ok"})
        for result in case["results"]:
            self.assertEqual(result.keys(), SAMPLE["cases"][0]["results"][0].keys())
            self.assertTrue(0 < result["rel_l2_error"] < case["error_bound"])
            self.assertGreater(min(result["plan_cold_s"], result["plan_cached_s"]), 0)
        for entry in [case["copy"], *case["results"]]:
            rows = [row for row in results["benchmarks"] if row["name"] == entry["benchmark"]]
            self.assertEqual([row["repetition_index"] for row in rows], list(range(9)))
            self.assertGreater(min(row["real_time"] for row in rows), 0)

    def test_every_library_is_right_in_each_type_and_placement(self) -> None:
        cases = "scbo8x4*6 drfo16*6 srbo16*6 srfi16*6"
        results = self.sweep(BENCH, f"{cases} --no-plan-time --benchmark_repetitions=1 --jobs 2")
        for case in results["cases"]:
            self.assertEqual(set(statuses(case).values()), {"ok"}, case)

    def test_faults_cost_one_library_one_case(self) -> None:
        libraries = "crash,fftw,late,greedy,idle,picky"
        results = self.sweep(FAULTY_BENCH, f"scfo13*4 scfo8*4 --library {libraries} --jobs 2")
        unlucky, following = results["cases"]
        expected = {
            "crash": ("failed", "signal 6"),
            "fftw": ("ok", ""),
            "late": ("failed", "signal 9"),
            "greedy": ("failed", "out of memory"),
            "idle": ("wrong", "unwritten"),
            "picky": ("unsupported", 'not <13> "'),
        }
        for result in unlucky["results"]:
            status, reason = expected[result["library"]]
            self.assertEqual(result["status"], status, result)
            self.assertIn(reason, result["reason"])
            self.assertEqual(result["plan_cold_s"] is not None, status == "ok")
            rows = [row for row in results["benchmarks"] if row["name"] == result["benchmark"]]
            errors = {"ok": [False] * 9, "unsupported": []}.get(status, [True])
            self.assertEqual([row.get("error_occurred", False) for row in rows], errors)
        self.assertEqual(statuses(following), dict.fromkeys(expected, "ok"))

    def test_a_wrong_result_of_ours_exits_with_1(self) -> None:
        self.sweep(FAULTY_BENCH, "scfo13*4 --library fftrig", status=1)
        self.assertEqual(self.run_program(FAULTY_BENCH, "scfo13*4 --library fftrig").returncode, 1)

    def test_a_hang_is_recorded_and_the_sweep_goes_on(self) -> None:
        self.sweep(FAULTY_BENCH, "scfo8*4 --library fftw")  # Fills the driver's kernel cache.
        results = self.sweep(FAULTY_BENCH, "scfo13*4 scfo8*4 --library hang --timeout 8")
        hung, following = (case["results"][0] for case in results["cases"])
        self.assertEqual((hung["status"], following["status"]), ("failed", "ok"))
        self.assertIn("--timeout", hung["reason"])

    def test_an_interrupted_sweep_keeps_its_cases_and_leaves_no_worker(self) -> None:
        for sent in (signal.SIGINT, signal.SIGKILL):
            command = [FAULTY_BENCH, "scfo8*4", "scfo13*4", "--library", "hang", "--results"]
            with (
                self.subTest(sent),
                subprocess.Popen([*command, self.path], stderr=subprocess.PIPE, text=True) as sweep,
            ):
                assert sweep.stderr is not None
                line = next(line for line in sweep.stderr if line.startswith("hanging in"))
                worker = os.pidfd_open(int(line.split()[-1]))
                self.addCleanup(os.close, worker)
                sweep.send_signal(sent)
                self.assertEqual(sweep.wait(), -sent)
                self.assertTrue(select.select([worker], [], [], 60)[0], "the worker lives on")
                results = json.loads(self.path.read_text())
                self.assertEqual([case["descriptor"] for case in results["cases"]], ["scfo8*4"])
                self.assertEqual(results["context"]["planned_cases"], 2)

    def test_a_case_beyond_the_device_is_unsupported(self) -> None:
        (case,) = self.sweep(BENCH, "dcfo1048576*1048576 --library fftrig")["cases"]
        self.assertEqual((statuses(case), case["copy"]), ({"fftrig": "unsupported"}, None))

    def test_the_filter_skips_cases_and_libraries(self) -> None:
        selection = "scfo13*4 scfo8*4 --library fftw,crash"
        flags = r"--benchmark_filter=^fftw/scfo13\*4/manual_time$ --benchmark_repetitions=2"
        results = self.sweep(FAULTY_BENCH, f"{selection} {flags}")
        self.assertEqual([statuses(case) for case in results["cases"]], [{"fftw": "ok"}])
        self.assertEqual((results["context"]["planned_cases"], len(results["benchmarks"])), (1, 4))

    def test_it_is_a_google_benchmark_program(self) -> None:
        listed = self.run_program(BENCH, "scfo8*4 --library fftw --benchmark_list_tests").stdout
        names = ["copy/scfo8*4/manual_time", "fftw/scfo8*4/manual_time"]
        self.assertEqual(listed.split(), names)
        flags = "--benchmark_out=plain.json --benchmark_repetitions=1"
        self.assertIn(names[1], self.run_program(BENCH, f"scfo8*4 --library fftw {flags}").stdout)
        rows = json.loads((self.folder / "plain.json").read_text())["benchmarks"]
        self.assertEqual([row["name"] for row in rows if row["real_time"] > 0], names)

    @unittest.skipUnless(os.path.exists(COMPARE_PY), "Google Benchmark's compare.py is missing")
    def test_googles_compare_py_accepts_the_results(self) -> None:
        self.sweep(FAULTY_BENCH, "scfo13*4 --library fftw,idle,picky --no-plan-time")
        arguments = f"{COMPARE_PY} --no-color benchmarks results.json results.json"
        result = self.run_program(sys.executable, arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(result.stdout.count("\nfftw/scfo13*4/manual_time "), 9)

    def test_bad_usage_exits_with_2_before_the_file_is_touched(self) -> None:
        (self.folder / "bad.txt").write_text("scfo8\nscfo64*\n")
        for arguments, cause in [
            ("", "name some transforms"),
            ("--suite bad.txt", "bad.txt:2"),
            ("scfo8 --library mkl", "choose from fftrig"),
            ("scfo8 --device gpu", "opencl:0"),
            ("scfo8 --fast", "--fast"),
            ("scfo8 --benchmark_fast", "--benchmark_fast"),
            ("scfo8 --benchmark_repetitions=0", "positive"),
            ("scfo8 --benchmark_filter=(", "--benchmark_filter"),
            ("scfo8 --benchmark_filter=absent", "selects nothing"),
            ("scfo8 --benchmark_out=other.json", "--benchmark_out"),
        ]:
            with self.subTest(arguments):
                result = self.run_program(BENCH, f"--results results.json {arguments}")
                self.assertEqual(result.returncode, 2)
                self.assertIn(cause, result.stderr)
                self.assertFalse(self.path.exists())
        for path, cause in [("absent/results.json", "cannot be written"), (".", "regular file")]:
            result = self.run_program(BENCH, f"scfo8 --results {path}")
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
