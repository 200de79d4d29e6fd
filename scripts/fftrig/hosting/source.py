"""From where a runner can install the fftrig that is running here."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from fftrig.pipeline import commit_graph, git

_CHECKOUT = Path(__file__).parents[3]


def install_source() -> str:
    """A requirement for pip, or nothing if this copy came from no address."""
    try:
        origin = json.loads(metadata.distribution("fftrig").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return _of_checkout(_CHECKOUT)
    url = origin.get("url", "")
    if url.startswith("file:"):
        return _of_checkout(Path(unquote(urlsplit(url).path)))
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return str(url)


def _of_checkout(folder: Path) -> str:
    if not (folder / "scripts/fftrig").is_dir() or not (folder / ".git").exists():
        return ""
    address = commit_graph.web_address(git.remote_url(folder))
    return address and f"git+{address}.git@{git.resolve(folder, 'HEAD')}"
