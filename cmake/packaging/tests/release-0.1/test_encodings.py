"""Text files read as editors and shells save them."""

import json
from pathlib import Path

import pytest

BOM, NO_BREAK_SPACE = "\ufeff", "\u00a0"
ENCODINGS = {
    "utf-8": ("utf-8", ""),
    "utf-8-bom": ("utf-8", BOM),
    "utf-16-le": ("utf-16-le", ""),
    "utf-16-le-bom": ("utf-16-le", BOM),
    "utf-16-be": ("utf-16-be", ""),
    "utf-16-be-bom": ("utf-16-be", BOM),
    "windows-1252": ("cp1252", ""),
}
# The euro sign and the dash set Windows-1252 apart from Latin-1.
LABEL = "größe-café-5€–µs"
CPU = "{4096, {8}, 524288, cpu}"

each_encoding = pytest.mark.parametrize("encoding", ENCODINGS)


def save(name, text, encoding, line_end="\r\n"):
    codec, mark = ENCODINGS.get(encoding, (encoding, BOM))
    Path(name).write_bytes((mark + text.replace("\n", line_end)).encode(codec))
    return name


@each_encoding
def test_read_text_file(stored, encoding):
    for text in (f"{LABEL} scfo4\n\n# {LABEL}\n", "scfo4 # é\n", "scfo4"):
        for line_end in ("\n", "\r\n", "\r"):
            saved = save("text.txt", text.replace(" ", NO_BREAK_SPACE), encoding, line_end)
            assert stored("text", saved) == text


@each_encoding
def test_suites(installed, encoding):
    def generate(*cases):
        return installed("fftrig-tool", "generate", "--device-info", CPU, *cases).stdout

    long = f"# {LABEL}\n{LABEL}{NO_BREAK_SPACE}scfo2*3{NO_BREAK_SPACE}calls=2\n\n\tSRFO4\n"
    suites = {long: ("scfo2*3", "srfo4"), "scfo2 #é": ("scfo2",), "scfo2": ("scfo2",)}
    for text, cases in suites.items():
        assert generate("--suite", save("saved.txt", text, encoding)) == generate(*cases)


@each_encoding
def test_overrides(stored, encoding):
    text = Path("overrides.txt").read_text().replace("grid 7", f"grid{NO_BREAK_SPACE}7 # {LABEL}")
    text = text.replace("uint k =", f"/* {LABEL} */ uint k =")
    expected = Path("expected/overrides.txt").read_text()
    expected = expected.replace("uint k =", f"/* {LABEL} */ uint k =")
    assert stored("overrides", save("saved.txt", text, encoding)) == expected
    assert (
        stored(
            "overrides",
            save("saved.txt", "fftrig-overrides 1 #é\n" + text.partition("\n")[2], encoding),
        )
        == expected
    )


@each_encoding
def test_tuning_files(stored, encoding):
    text = Path("tuning.txt").read_text().replace("EPYC", LABEL).replace("\nend", "\n# é\nend")
    save("saved.txt", text.replace(" seconds", f"{NO_BREAK_SPACE}seconds"), encoding)
    expected = Path("expected/tuning.txt").read_text().replace("EPYC", LABEL)
    assert stored("tuning", "saved.txt", CPU, "scfo16*100", "srfo32*100") == expected
    stored("merge", "tuning.txt", save("short.txt", "fftrig-tuning 1\n#é\nend", encoding))
    assert "scfo16*100" in Path("tuning.txt").read_text()


def test_files_that_were_joined_with_their_byte_order_marks(stored):
    parts = [Path(name).read_text() for name in ("tuning-other.txt", "tuning.txt")]
    save("joined.txt", BOM.join(parts), "utf-8-bom")
    found = stored("tuning", "joined.txt", CPU, "scfo16*100", "srfo32*100")
    assert found == Path("expected/tuning.txt").read_text()


def results_with(name):
    row = {"name": name, "real_time": 1, "time_unit": "us"}
    return json.dumps({"context": {}, "benchmarks": [row]}, ensure_ascii=False) + "\n"


@pytest.mark.parametrize("encoding", [*ENCODINGS, "utf-32-le"])
def test_results_and_settings(fftrig, encoding):
    """A name in the settings must match one in the results, so both decode alike, and rightly."""
    results = Path("results.json").read_text().replace("fftw/", f"{LABEL}/")
    settings = Path("settings.toml").read_text().replace("fftw/*", f"{LABEL}/scfo2*")
    settings += '[slurm]  # é\nshards = 2\noptions = ["--exclusive"]\n'
    done = fftrig(
        *("compare", save("base.json", results, encoding), save("new.json", results, "utf-8")),
        *("--config", save("saved.toml", settings, encoding), "--json"),
    )
    judged = [each for each in json.loads(done.stdout)["benchmarks"] if LABEL in each["name"]]
    assert sorted(each["name"].split("/")[1] for each in judged) == ["srbo8*3", "srfo8*3"]
    assert not {each["verdict"] for each in judged} & {"added", "removed"}


@each_encoding
def test_very_short_results_and_settings(fftrig, encoding):
    sides = [save(name, results_with("é"), encoding) for name in ("base.json", "new.json")]
    settings = save("short.toml", "version=1 #é", encoding)
    done = fftrig("compare", *sides, "--config", settings, "--json")
    assert [each["name"] for each in json.loads(done.stdout)["benchmarks"]] == ["é"]
