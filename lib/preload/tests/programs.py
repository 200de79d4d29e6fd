"""Builds small programs, and runs them under the fftrig command."""

import os
import re
import subprocess
from pathlib import Path

BIN = Path(os.environ["FFTRIG_BIN_DIR"])
HERE = Path(__file__).parent


def build(source, *flags, name="app", language="c"):
    compiler = {"c": "cc", "f95": "gfortran"}[language]
    command = [
        compiler,
        "-x",
        language,
        "-ffree-form" if language == "f95" else "-O1",
        "-",
        "-o",
        name,
    ]
    subprocess.run([*command, "-x", "none", *flags], input=source, text=True, check=True)
    return f"./{name}"


def fftrig(*arguments, status=0, **variables):
    done = subprocess.run(
        [BIN / "fftrig", *arguments],
        capture_output=True,
        text=True,
        env=os.environ | variables,
        timeout=200,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def recorded(path="mix.txt"):
    lines = re.findall(r"^(\S+) calls=(\d+)$", Path(path).read_text(), re.MULTILINE)
    return {descriptor: int(calls) for descriptor, calls in lines}


def record(*command, **options):
    fftrig("record", "--out", "mix.txt", "--", *command, **options)
    return recorded()
