"""The manual's Python. The adapter on its own page is raced by bench/tests."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[3] / "docs"


@pytest.mark.parametrize("page", ["calling-the-fft.md", "python.md"])
def test_examples_run_and_print_what_the_page_shows(page, tmp_path):
    pattern = r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    examples = re.findall(pattern, (DOCS / page).read_text(), re.MULTILINE | re.DOTALL)
    assert examples
    for code, shown in examples:
        command = [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert not shown or done.stdout == shown
