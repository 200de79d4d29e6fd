"""The history's pages, in a real browser."""

import random
import shlex
from itertools import combinations
from pathlib import Path

import pytest

from nights import DB, add_nights, step
from samples import AWKWARD_NAME, row, write
from toy import Repository

BOXES = """return [...document.querySelectorAll("svg.trend")].filter(svg => svg.clientWidth)
    .map(svg => [svg, ...svg.querySelectorAll("text")].map(e => e.getBoundingClientRect()));"""


def test_the_site_puts_the_worst_first_and_links_to_trends(fftrig, browser):
    add_nights(range(30), {"a": step(10), AWKWARD_NAME: step(20, 1.5), "calm": step(99)})
    assert fftrig("history", "site", "--db", DB, "--out", "site").status == 0
    links = browser(
        Path("site/index.html"),
        """return [...document.querySelectorAll("#changes a")]
            .map(a => [a.textContent, a.getAttribute("href")]);""",
    )
    assert [name for name, _ in links] == [AWKWARD_NAME, "a"]
    title, dots, mark = browser(
        Path("site", links[0][1]),
        """return [document.title, document.querySelectorAll("circle").length,
            document.querySelector(".mark text").textContent];""",
    )
    assert (title, dots) == (AWKWARD_NAME, 30)
    assert mark.endswith("step, c020")


def only_trend_page(fftrig):
    assert fftrig("history", "site", "--db", DB, "--out", "site").status == 0
    [page] = Path("site/trends").iterdir()
    return page


@pytest.mark.parametrize("width", [1280, 500])
def test_no_label_covers_another_or_leaves_the_picture(fftrig, browser, width):
    add_nights(range(120), {"a": lambda night: 1.2 ** (max(night - 80, 0) // 3)}, noise=0.002)
    add_nights(range(120, 123), {"a": lambda night: 100}, noise=0.002)
    [(picture, *texts)] = browser(only_trend_page(fftrig), BOXES, width)
    assert len(texts) > 8
    for one, other in combinations(texts, 2):
        assert any(
            a[end] <= b[start]
            for a, b in ((one, other), (other, one))
            for start, end in (("left", "right"), ("top", "bottom"))
        )
    assert all(picture["left"] <= t["left"] and t["right"] <= picture["right"] for t in texts)


def test_what_is_no_change_is_drawn_as_one_level_line(fftrig):
    add_nights(range(60), {"a": step(30, 1.02)}, noise=0.002)
    [start, end] = (
        only_trend_page(fftrig).read_text().split('class="fit" d="M')[1].split('"')[0].split("L")
    )
    assert start.split()[1] == end.split()[1]


@pytest.mark.parametrize("time", [1e-310, 1, 1e308])
@pytest.mark.parametrize("other", [1, 3.7, 1e-200])
def test_any_times_get_a_picture_with_a_scale(fftrig, time, other):
    add_nights(range(8), {"a": lambda night: time if night < 4 else other}, noise=0)
    assert only_trend_page(fftrig).read_text().count('class="grid"') >= 2 * 2


def test_two_modes_are_shown_as_such(fftrig):
    add_nights(range(80), {"a": lambda night: random.Random(-night).choice([2, 50])}, noise=1e-4)
    assert "two modes, near 2.00 ns and 50.0 ns" in only_trend_page(fftrig).read_text()
    reply = fftrig("history", "changes", "--db", DB)
    assert (reply.status, "0 changes" in reply.out) == (0, True)
    assert "a has two modes on m: 2.00 ns and 50.0 ns" in reply.out


def test_the_first_screen_names_the_commit_and_its_command_accepts_it(fftrig, browser):
    repository = Repository()
    repository.git("remote", "add", "origin", "https://me:secret@example.org/team/app.git")
    for night in range(8):
        commit = repository.empty_commit(AWKWARD_NAME if night == 4 else f"Night {night}")
        results = write(
            Path("r.json"), [row(AWKWARD_NAME, step(4)(night))], date=f"2026-01-1{night}"
        )
        fftrig(
            "history",
            "add",
            "--db",
            DB,
            "--repository",
            repository.folder,
            "--commit",
            "HEAD",
            results,
        )
    commit = repository.git("rev-parse", "HEAD~3")
    fftrig("history", "site", "--db", DB, "--out", "site")
    text, link, commands, bottom = browser(
        Path("site/index.html"),
        """const card = document.querySelector(".breakage");
        return [card.innerText, card.querySelector("h2 a").href,
            [...card.querySelectorAll(".command")].map(each => each.textContent),
            card.getBoundingClientRect().bottom];""",
    )
    assert f"{commit[:12]} {AWKWARD_NAME} by Toy" in text
    assert "+20.0%" in text
    assert link == f"https://example.org/team/app/commit/{commit}"
    assert bottom < 600
    assert b"secret" not in DB.read_bytes()
    bisect, accept = map(shlex.split, commands)
    assert bisect[1:6] == [
        "bisect",
        "--good",
        repository.git("rev-parse", "HEAD~4")[:12],
        "--bad",
        commit[:12],
    ]
    assert fftrig(*accept[1:]).status == 0
    assert fftrig("history", "changes", "--db", DB).status == 0


@pytest.mark.parametrize("where", [(), ("--out", "site")])
def test_the_users_own_index_is_kept_and_ours_is_replaced(fftrig, where):
    add_nights(range(2), {"a": step(99)})
    assert [fftrig("history", "site", "--db", DB, *where).status for _ in range(2)] == [0, 0]
    Path("site/index.html").write_text("mine")
    reply = fftrig("history", "site", "--db", DB, *where)
    assert (reply.status, Path("site/index.html").read_text()) == (2, "mine")
    assert "index.html was not written by fftrig" in reply.err
