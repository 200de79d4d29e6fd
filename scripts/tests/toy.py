"""A git repository of the small project in data/toy."""

import json
import subprocess
from pathlib import Path

SORT = "sort<int>/(a|b)*[8] $HOME 'x'/iterations:1/manual_time"
PARSE = "parse/iterations:1/manual_time"
BENCHMARK = "./bench --benchmark_repetitions=3"


class Toy:
    def __init__(self, toy_object):
        self.folder = Path("my toy").absolute()
        self.folder.mkdir()
        self.build = f"g++ costs.cpp {toy_object} -lbenchmark -o bench"
        self.git("init", "--initial-branch=main")
        self.configure()

    def git(self, *arguments):
        identity = ["-c", "user.name=Toy", "-c", "user.email=toy@example.com"]
        command = ["git", "-C", self.folder, *identity, "-c", "commit.gpgsign=false", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def configure(self, more="", **project):
        defaults = {"repository": "my toy", "build": self.build, "benchmark": BENCHMARK}
        lines = [f"{key} = {json.dumps(value)}" for key, value in (defaults | project).items()]
        Path("fftrig.toml").write_text("\n".join(["version = 1", "[project]", *lines, more]))

    def commit(self, sort_cost=1.0, error=1e-7):
        """The cost is a C++ expression."""
        (self.folder / "costs.cpp").write_text(
            f"#include <cstdlib>\nextern double const sort_cost = {sort_cost};\n"
            f"extern double const error = {error};\n"
        )
        self.git("add", "costs.cpp")
        self.git("commit", "--allow-empty", "--message", f"Set the cost to {sort_cost}")
        return self.git("rev-parse", "HEAD")
