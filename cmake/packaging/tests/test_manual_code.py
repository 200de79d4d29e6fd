"""The manual's C++ and CMake, built against the installed library. What runs on OpenCL is run."""

import os
import re
import shutil
from pathlib import Path

import manual
from as_user import CHECKOUT, run

PROJECT = CHECKOUT / "cmake/packaging/tests/manual"
# test_languages.py has the page on C and Fortran.
EXAMPLES = [e for e in manual.examples("cpp", "c", "cmake") if e.page.name != "c-and-fortran.md"]
# C++ allows these outside functions only.
DECLARATION = re.compile(r'^extern "C".*$', re.MULTILINE)


def write_examples(folder: Path) -> None:
    declarations = []
    for example in EXAMPLES:
        text = example.text
        if example.language == "cpp":  # A compiler's errors then point into the page.
            declarations += DECLARATION.findall(text)
            text = f'#line {example.line} "{example.page}"\n{DECLARATION.sub("", text)}'
        (folder / example.name).parent.mkdir(exist_ok=True)
        (folder / example.name).write_text(text)
    (folder / "declarations.hpp").write_text("\n".join(declarations))


def test_the_project_uses_every_example() -> None:
    project = "".join(path.read_text() for path in PROJECT.iterdir())
    assert [example.name for example in EXAMPLES if example.name not in project] == []


def test_the_examples_build_and_run(prefix: Path, tmp_path: Path) -> None:
    folder = shutil.copytree(PROJECT, tmp_path / "manual")
    write_examples(folder)
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=folder)
    run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=folder)
    assert run("build/app", cwd=folder) == "(64,0)\n"
    run("build/solver", cwd=folder)
