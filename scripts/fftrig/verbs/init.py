"""Sets up the git repository around this folder: fftrig.toml, and a workflow that gates each pull
request and measures each night. No file that is already there is changed."""

import argparse
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fftrig import console, files, pages
from fftrig.errors import Exit, InputError
from fftrig.hosting import tools
from fftrig.hosting.source import install_source
from fftrig.pipeline import git
from fftrig.pipeline.nightly_folder import NightlyFolder
from fftrig.pipeline.project import DEFAULT_FILE, read_project, read_schedule
from fftrig.toml_table import read_settings
from fftrig.verbs import options

GITHUB_FILE = Path(".github/workflows/benchmarks.yml")
GITLAB_MAIN, GITLAB_FILE = Path(".gitlab-ci.yml"), Path(".gitlab/benchmarks.yml")


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("init", __doc__)
    parser.add_argument("--ci", choices=("github", "gitlab", "none"), help="default: by the remote")
    parser.add_argument("--tool", choices=tools.TOOLS, help="default: by the project's files")
    parser.add_argument("--build", metavar="COMMAND", help="builds a checkout")
    parser.add_argument(
        "--benchmark", type=options.name, metavar="COMMAND", help="runs the benchmarks"
    )
    parser.add_argument(
        "--source",
        type=options.name,
        metavar="URL",
        help="from which runners install fftrig, by pip (default: as here)",
    )
    flags = parser.parse_args(arguments)

    if not git.is_repository(Path.cwd()):
        raise InputError(f"{Path.cwd()} is not in a git repository; run `git init` first")
    top = Path(git.git(Path.cwd(), "rev-parse", "--show-toplevel"))
    tool = tools.guess(top, flags.tool, flags.benchmark)
    build = tool.build if flags.build is None else flags.build
    tool = replace(tool, build=build, benchmark=flags.benchmark or tool.benchmark)

    texts = {key: _toml(getattr(tool, key)) for key in ("build", "benchmark", "results_flag")}
    if _write(top / DEFAULT_FILE, pages.render("fftrig.toml.j2", **texts)):
        console.say(f"  build:     {tool.build or '(nothing)'}")
        console.say(f"  benchmark: {tool.benchmark}")
        if tools.PROGRAM in tool.benchmark and not flags.benchmark:
            console.say(f"No benchmark program was found: put yours in place of {tools.PROGRAM}.")
    if (forge := flags.ci or _forge(top)) != "none":
        _write_workflow(top, forge, tool, flags)
    console.say("To try it, run `fftrig nightly`.")
    return Exit.FINE


def _toml(text: str) -> str:
    """JSON's escapes are TOML's too."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def _forge(top: Path) -> str:
    is_gitlab = (top / GITLAB_MAIN).exists() or "gitlab" in git.remote_url(top)
    return "gitlab" if is_gitlab else "github"


def _write_workflow(top: Path, forge: str, tool: tools.Tool, flags: argparse.Namespace) -> None:
    settings = read_settings(top / DEFAULT_FILE)
    results_flag = read_project(settings).results_flag
    tool = next((t for t in tools.TOOLS.values() if t.results_flag == results_flag), tool)
    site = os.path.relpath(NightlyFolder(read_schedule(settings).folder).site, top.resolve())
    source = flags.source or install_source()
    workflow = pages.render(f"{forge}.yml.j2", source=source, packages=tool.packages, site=site)

    if forge == "github":
        _write(top / GITHUB_FILE, workflow)
    else:
        _write(top / GITLAB_FILE, workflow)
        if not _write(top / GITLAB_MAIN, f"include:\n  - local: {GITLAB_FILE}\n"):
            console.say(f"  It needs this under `include:`, if it lacks it: - local: {GITLAB_FILE}")
        console.say(
            "In GitLab, add a nightly pipeline schedule, and a masked variable FFTRIG_TOKEN"
        )
        console.say("with a project access token that has the scopes api and write_repository.")
    if not source:
        console.say(
            "Set the CI variable FFTRIG_SOURCE to fftrig's address for pip: git+https://..."
        )


def _write(path: Path, content: str) -> bool:
    if is_new := not os.path.lexists(path):
        files.write_atomically(path, content)
    console.say(
        f"Wrote {os.path.relpath(path)}" if is_new else f"Kept your {os.path.relpath(path)}"
    )
    return is_new
