"""Runs fftrig-tool as a user would. FFTRIG_TOOL names the program."""

import json
import os
import subprocess
import unittest


def tool(*arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [os.environ["FFTRIG_TOOL"], *arguments],
        capture_output=True,
        text=True,
        env=os.environ | environment,
        check=False,
    )


class ToolTest(unittest.TestCase):
    def test_devices_are_listed_with_one_default(self) -> None:
        devices = json.loads(tool("devices", "--json").stdout)["devices"]
        self.assertEqual(sum(device["default"] for device in devices), 1)
        self.assertIn(devices[0]["device_info"], tool("devices").stdout)

    def test_without_drivers_there_is_advice(self) -> None:
        no_drivers = {"OCL_ICD_VENDORS": os.devnull, "CUDA_VISIBLE_DEVICES": ""}
        self.assertEqual(json.loads(tool("devices", "--json", **no_drivers).stdout)["devices"], [])
        result = tool("verify", "scfo8", **no_drivers)
        self.assertEqual(result.returncode, 2)
        self.assertIn("pocl-opencl-icd", result.stderr)

    def test_verify_reports_each_case_in_order(self) -> None:
        result = tool("verify", "--sizes", "2", "--types", "c2c,r2c", "dcfo1048576*1048576")
        self.assertEqual(result.returncode, 0, result.stderr)
        *cases, summary = result.stdout.splitlines()
        self.assertEqual(
            [line.split()[:2] for line in cases],
            [["unsupported", "dcfo1048576*1048576"], ["ok", "scfo2*37"], ["ok", "srfo2*37"]],
        )
        self.assertIn("2 ok, 0 wrong, 0 failed, 1 unsupported", summary)

    def test_verify_runs_in_one_process_for_memory_checkers(self) -> None:
        result = tool("verify", "--exact-buffers", "scfo2*37")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("1 ok", result.stdout)

    def test_describe_needs_no_device(self) -> None:
        result = tool(
            *("describe", "--shape", "100,256,512", "--dtype", "float32", "--axes=-2,-1"),
            *("--device-info", "{1024, {32}, 49152, gpu}"),
            OCL_ICD_VENDORS=os.devnull,
        )
        for part in ("srfo512x256*100", "complex64[100, 256, 257]", "pass 2"):
            self.assertIn(part, result.stdout)

    def test_bad_usage_exits_with_2_and_the_cause(self) -> None:
        for arguments, cause in [
            ("verify", "name some transforms"),
            ("verify scfo8 scfo64*", "descriptor 2"),
            ("verify scfo0", "N1 is 0"),
            ("verify scfo8 --device cuda:99", "opencl:0"),
            ("verify scfo8 --jobs -1", "--jobs"),
            ("verify scfo8 --types r2c", "--sizes"),
            ("verify --random 100001", "100000"),
            ("verify dcfo1048576*1048576", "nothing was verified"),
            ("describe --shape 8", "--dtype"),
            ("describe scfo8 --device-info {1", "--device-info"),
            ("devices --yaml", "--yaml"),
        ]:
            with self.subTest(arguments):
                result = tool(*arguments.split())
                self.assertEqual(result.returncode, 2)
                self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
