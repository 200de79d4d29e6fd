"""A git repository of the small project in data/toy."""

import json
import subprocess
from pathlib import Path

SORT = "sort<int>/(a|b)*[8] $HOME 'x'/iterations:1/manual_time"
PARSE = "parse/iterations:1/manual_time"
BENCHMARK = "./bench --benchmark_repetitions=3"


class Repository:
    def __init__(self, name="my toy"):
        self.folder = Path(name).absolute()
        self.folder.mkdir()
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        identity = ["-c", "user.name=Toy", "-c", "user.email=toy@example.com"]
        command = ["git", "-C", self.folder, *identity, "-c", "commit.gpgsign=false", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def empty_commit(self, subject):
        self.git("commit", "--allow-empty", "--message", subject)
        return self.git("rev-parse", "HEAD")


class Toy(Repository):
    def __init__(self, toy_object):
        super().__init__()
        self.build = f"g++ costs.cpp {toy_object} -lbenchmark -o bench"
        self.configure()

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
        return self.empty_commit(f"Set the cost to {sort_cost}")
