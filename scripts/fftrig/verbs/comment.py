"""Posts a Markdown file, such as that of `fftrig ab --markdown`, as a comment on the pull request
of this GitHub or GitLab job. A later call replaces the comment. It needs GITHUB_TOKEN on GitHub,
and FFTRIG_TOKEN on GitLab."""

import os
from collections.abc import Sequence
from pathlib import Path

from fftrig import console, files
from fftrig.errors import Exit, InputError
from fftrig.hosting import comments
from fftrig.verbs import options


def main(arguments: Sequence[str]) -> int:
    parser = options.parser_for("comment", __doc__)
    parser.add_argument("markdown", type=Path, metavar="FILE")
    parser.add_argument(
        "--name",
        type=options.name,
        default="benchmarks",
        help="keeps the comments of several jobs apart",
    )
    flags = parser.parse_args(arguments)

    thread = comments.thread_of(os.environ)
    if not (text := files.read_text(flags.markdown, max_bytes=files.MIB)).strip():
        raise InputError(f"{flags.markdown}: the file is empty")
    was_there = comments.post(thread, text, flags.name)
    console.say("Updated the comment." if was_there else "Posted a comment.")
    return Exit.FINE
