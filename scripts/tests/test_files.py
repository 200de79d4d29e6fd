import os
import random
import resource
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from fftrig import files
from fftrig.errors import InputError
from fftrig.toml_table import read_settings
from samples import row, write

MARK = "\ufeff"
WORDS = ["a", "é", "x×y", "µs", "größe", "€", "“q”", "naïve – x", "日本語", "сорт", "😀", "BM_x/8"]


def read(data):
    Path("saved").write_bytes(data)
    return files.read_text(Path("saved"), max_bytes=64 * files.MIB)


def command(*words):
    return [sys.executable, "-m", "fftrig", *map(str, words)]


@pytest.fixture
def sides():
    return [write(Path(f"{t}.json"), [row(f"b{i}", t) for i in range(200)]) for t in (1, 9)]


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        *((each, mark) for each in ("utf-8", "utf-16-le", "utf-16-be") for mark in ("", MARK)),
        ("utf-32-le", MARK),
        ("utf-32-be", MARK),
        ("cp1252", ""),
    ],
)
def test_text_of_any_length_reads_as_it_was_saved(encoding, mark):
    rng = random.Random(encoding)
    words = [word for word in WORDS if word.encode(encoding, "replace").decode(encoding) == word]
    for _ in range(60):
        ending = " ".join(rng.choices(words, k=rng.choice([0, 1, 2, 9])))
        text = rng.choice(["#", "a=", '{"name": "', "x = 1\n" * 2000]) + ending
        assert read((mark + text).replace("\n", "\r\n").encode(encoding)) == text


def test_an_empty_file_and_bytes_that_windows_1252_lacks_are_read():
    assert (read(b""), read(MARK.encode()), read(MARK.encode("utf-16-le"))) == ("", "", "")
    assert read(b"# \x81\na = '\xe9'").endswith("a = 'é'")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_large_file_with_one_accent_far_from_its_ends(encoding):
    text = "a" * 6_000_000 + "é" + "a" * 6_000_000
    is_same = read(text.encode(encoding)) == text  # A difference would take long to print.
    assert is_same


@pytest.mark.parametrize(
    "line",
    ["{} = 1", "[{}]", "[[{}]]", "gate = {{ {} = 1 }}", "gate = {{ b = 1, {} = 1 }}"],
)
@pytest.mark.parametrize("part", ["a", ' "a.\\"" ', "'a'"])
def test_a_key_of_very_many_parts_is_refused_before_it_is_parsed(line, part):
    Path("long.toml").write_text("version = 1\n" + line.format(".".join([part] * 20_000)))
    with pytest.raises(InputError, match=r"long\.toml:2: a key of more than 32 dotted parts"):
        read_settings(Path("long.toml"))


def test_many_dots_in_a_value_are_no_long_key():
    build = "cc " + " ".join(f"../src/{index}.c" for index in range(500)) + " # " + "." * 80
    Path("dots.toml").write_text(f'# {"-." * 40}\n[project]\nbuild = "{build}"')
    assert read_settings(Path("dots.toml")).values["project"]["build"] == build


@pytest.mark.parametrize("flag", ["--junit", "--markdown"])
@pytest.mark.parametrize(
    "output", ["new/9.json", "1.json", "link", "hard", "gate.toml", "x/../1.json"]
)
def test_an_output_never_replaces_an_input(fftrig, sides, flag, output):
    write(Path("new/9.json"), [row("b0", 9)])
    Path("x").mkdir()
    Path("link").symlink_to("1.json")
    Path("hard").hardlink_to("1.json")
    Path("gate.toml").write_text("version = 1")
    before = Path(output).read_bytes()
    reply = fftrig("compare", sides[0], "new", "--config", "gate.toml", flag, output)
    assert (reply.status, Path(output).read_bytes()) == (2, before)
    assert "would replace the input" in reply.err


def test_two_outputs_cannot_share_a_name(fftrig, sides):
    reply = fftrig("compare", *sides, "--junit", "out", "--markdown", "./out")
    assert (reply.status, Path("out").exists()) == (2, False)


def test_a_link_stays_a_link_and_a_private_file_stays_private(fftrig, sides):
    Path("private.md").touch(0o600)
    Path("link.md").symlink_to("private.md")
    fftrig("compare", *sides, "--markdown", "link.md")
    assert Path("link.md").is_symlink()
    assert Path("private.md").read_text().startswith("### Benchmarks: Failed")
    assert stat.S_IMODE(Path("private.md").stat().st_mode) == 0o600


def test_a_write_through_a_link_that_runs_out_of_room_leaves_the_old_content(sides):
    Path("old.xml").write_text("earlier")
    Path("link.xml").symlink_to("old.xml")
    done = subprocess.run(
        command("compare", *sides, "--junit", "link.xml"),
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, Path("old.xml").read_text()) == (2, "earlier")
    assert not list(Path().glob(".*.tmp"))


@pytest.mark.parametrize("mode", ["a", "w"])
def test_standard_output_is_added_to_and_never_erased(sides, mode):
    with Path("log").open(mode) as log:
        print("earlier", file=log, flush=True)
        subprocess.run(command("compare", *sides, "--markdown", "/dev/stdout"), stdout=log)
    text = Path("log").read_text()
    assert text.startswith("earlier\n")
    assert text.index("\nFailed: 200 slower") < text.index("### Benchmarks")
