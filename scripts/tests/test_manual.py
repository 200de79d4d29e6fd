"""The manual's commands, flags, files and links. cmake/packaging/tests has the test of its C++."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import manual
from conftest import Reply
from fftrig import cli
from fftrig.gate.policy import Policy, read_policy
from fftrig.pipeline.project import read_project
from fftrig.toml_table import read_settings
from samples import ROOT, SAMPLE_SWEEP

ABSENT_DEVICE = "opencl:99"
# These would measure for minutes. They read their flags and files before they open the device.
MEASURING = ("run", "plan-time", "tune", "verify", "fftrig-bench")
# These need what takes long to make, so they run until they find it missing.
NEEDS = {
    "ab": "fftrig.toml: No such file",
    "bisect": "fftrig.toml: No such file",
    "nightly": "fftrig.toml: No such file",
    "merge": "a/results.json: No such file",
    "history accept": "no such history",
    "history accept --commit": "there is no fftrig.toml",
    "history pull": "there is no fftrig.toml",
    "history push": "there is no fftrig.toml",
    "record": "./solver: no such program",
    "accelerate": "./round_trips: no such program",
    "init": "not in a git repository",
}
OTHER_PROGRAMS_FLAGS = {
    *("--component", "--exclusive", "--time"),  # CMake's and Slurm's.
    *("--benchmark-json", "--export-json", "--reporter"),  # Those of the tools that the gate reads.
}


def each_example(*languages):
    examples = manual.examples(*languages)
    return pytest.mark.parametrize("example", examples, ids=[each.name for each in examples])


@pytest.fixture
def command(fftrig, bin_dir, monkeypatch):
    monkeypatch.setenv("FFTRIG_BIN_DIR", str(bin_dir))
    monkeypatch.setenv("FFTRIG_CACHE_DIR", str(Path("cache").absolute()))

    def call(verb, *arguments):
        hands_over = verb in MEASURING and "--help" in arguments
        if verb in cli.PYTHON_VERBS and not hands_over:
            return fftrig(verb, *arguments)
        program = "fftrig-tool" if verb in cli.NATIVE_VERBS else "fftrig"
        start = [bin_dir / verb] if verb == "fftrig-bench" else [bin_dir / program, verb]
        done = subprocess.run([*start, *arguments], capture_output=True, text=True)
        return Reply(done.returncode, done.stdout, done.stderr)

    return call


@pytest.fixture
def _readers_files():
    """What the examples take for granted. The manual's own samples serve where it has them."""
    for name in ("my-solver.txt", "my-sizes.txt", "mix.txt", "shapes.txt", "recorded/solver.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("scfo4*3\n")
    for language, name in (("overrides", "mine.txt"), ("tuning", "tuning.txt")):
        Path(name).write_text(manual.examples(language)[0].text)
    for folder in (".", "base", "new", "results/h100", "results/h200", "results/mine", "theirs"):
        Path(folder).mkdir(parents=True, exist_ok=True)
        shutil.copy(SAMPLE_SWEEP, Path(folder, "results.json"))


def arguments_of_fftrig(words):
    """None if the line is another program's. Absolute paths move into the test's folder."""
    for index, word in enumerate(words):
        name = Path(word).name
        if name in ("fftrig", "fftrig-tool", "fftrig-bench") and words[index + 1 :]:
            end = words.index(">") if ">" in words else len(words)
            rest = [each.lstrip("/") for each in words[index + 1 : end]]
            return [name, *rest] if name == "fftrig-bench" else rest
    return None


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][\w-]*", text))


def check_script(words):
    """A script of ours must exist, and must know the flags that it is given."""
    for index, word in enumerate(words):
        path = re.sub(r"^evidence\.(\w+)$", r"scripts/evidence/\1.py", word)
        if path.startswith(("scripts/", ".ci/")):
            assert (ROOT / path).exists(), word
            if given := flags_in(" ".join(words[index + 1 :])):
                assert given <= flags_in((ROOT / path).read_text()), word


def check_line(line, command):
    words = shlex.split(line, comments=True)
    check_script(words)
    if words[:1] in (["c++"], ["cc"], ["gfortran"]) or not (
        arguments := arguments_of_fftrig(words)
    ):
        return
    verb = arguments[0]
    obstacle = next(filter(None, (NEEDS.get(" ".join(arguments[:n])) for n in (3, 2, 1))), None)
    if verb in MEASURING and arguments[:2] != ["verify", "--overrides"]:
        at = arguments.index("--device") if "--device" in arguments else len(arguments)
        arguments[at : at + 2] = ["--device", ABSENT_DEVICE]
        obstacle = f"there is no device '{ABSENT_DEVICE}'"
    reply = command(*arguments)
    if obstacle:
        assert obstacle in reply.err, line
    elif "this build has no CUDA back end" not in reply.err:
        assert reply.status == 0, f"{line}\n{reply.err}"


@each_example("sh", "crontab")
@pytest.mark.usefixtures("_readers_files")
def test_shell_examples_run(example, command):
    subprocess.run(["sh", "-n"], input=example.text, text=True, check=True)
    for line in example.text.replace("\\\n", " ").splitlines():
        check_line(line, command)


@pytest.mark.parametrize("workflow", sorted(ROOT.glob("ci/*/*.yml")), ids=lambda path: path.name)
def test_the_workflows_commands_are_understood(workflow, command):
    lines = re.findall(r"build/bin/fftrig .*", workflow.read_text())
    assert lines
    for line in lines:
        check_line(line, command)


@each_example("suite")
def test_sample_suites_are_read(example, command):
    Path("suite.txt").write_text(example.text)
    assert "void " in command("generate", "--suite", "suite.txt", "--device", "opencl:0").out


@each_example("toml")
def test_sample_settings_are_read(example):
    Path("settings.toml").write_text(example.text)
    settings = read_settings(Path("settings.toml"))
    if "project" in settings.values:
        assert read_project(settings).benchmark
    else:  # The page says that it shows the defaults.
        policy = read_policy(settings)
        assert policy == Policy(patterns=policy.patterns)


def test_every_verb_and_flag_in_the_text_exists(command):
    helps = {verb: command(verb, "--help").out for verb in cli.NATIVE_VERBS | cli.PYTHON_VERBS}
    for verb in ("cache", "history"):
        for action in re.findall(r"^ {2,4}([a-z]+)  ", helps[verb], re.MULTILINE):
            helps[f"{verb} {action}"] = command(verb, action, "--help").out
    scripts = [path.read_text() for path in ROOT.glob("scripts/evidence/*.py")]
    anywhere = flags_in(" ".join([*helps.values(), *scripts])) | OTHER_PROGRAMS_FLAGS

    unknown = []
    for page in manual.PAGES:
        for span in re.findall(r"`([^`]+)`", manual.prose(page)):
            check_script(span.split())
            is_named = re.match(r"(\S*/)?fftrig [a-z]", span)
            verb, *rest = span.split()[1:] if is_named else span.split()
            if is_named and verb not in helps:
                unknown.append((page.name, verb))
            elif verb in helps or verb.startswith("--"):
                own = helps.get(" ".join([verb, *rest[:1]]), helps.get(verb))
                known = flags_in(own) if own else anywhere
                ours = {flag for flag in flags_in(span) if not flag.startswith("--benchmark_")}
                unknown += [(page.name, span, flag) for flag in ours - known]
    assert unknown == []


def test_every_variable_in_the_text_is_used():
    folders = ("lib", "harness", "verify", "bench", "cmake", "scripts")
    paths = [ROOT / "CMakeLists.txt", *(p for name in folders for p in (ROOT / name).rglob("*"))]
    used = {v for p in paths if p.is_file() for v in re.findall(rb"FFTRIG_\w+", p.read_bytes())}
    named = {v for page in manual.PAGES for v in re.findall(rb"FFTRIG_\w+", page.read_bytes())}
    assert b"FFTRIG_CACHE_DIR" in named
    assert named - used == set()


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", manual.prose(page)):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in manual.anchors(path), target


def test_every_example_is_of_a_kind_that_is_tested():
    kinds = {"sh", "crontab", "suite", "overrides", "tuning", "toml"}
    kinds |= {"cpp", "c", "fortran", "cmake", "python"}
    not_runnable = {"text", "json"}
    assert [e.name for e in manual.examples() if e.language not in kinds | not_runnable] == []
