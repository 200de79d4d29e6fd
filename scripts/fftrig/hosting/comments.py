"""One comment on a pull request, which each new verdict replaces. For GitHub and GitLab."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from fftrig.errors import InputError

MOST_CHARACTERS = 65_536  # GitHub's limit, which is the lower.
PAGE = 100
MOST_PAGES = 100
TIMEOUT_S = 30


@dataclass(frozen=True)
class Thread:
    """The comments of one pull request."""

    api: str
    path: str  # Lists the comments, and takes a new one.
    edit_path: str  # With a comment's id after it.
    edit_method: str
    token: str


def thread_of(variables: Mapping[str, str]) -> Thread:
    """From what a CI job has in its environment. No address is assumed."""

    def given(name: str) -> str:
        if not (value := variables.get(name, "").strip()) or not value.isprintable():
            raise InputError(f"{name} is not set, which a comment on a pull request needs")
        return value

    if variables.get("GITHUB_ACTIONS") or variables.get("GITHUB_API_URL"):
        issues = f"/repos/{quote(given('GITHUB_REPOSITORY'))}/issues"
        path = f"{issues}/{_pull_request(Path(given('GITHUB_EVENT_PATH')))}/comments"
        api, token = given("GITHUB_API_URL"), given("GITHUB_TOKEN")
        return Thread(api, path, f"{issues}/comments", "PATCH", token)
    if variables.get("GITLAB_CI") or variables.get("CI_API_V4_URL"):
        project, number = (
            quote(given(f"CI_MERGE_REQUEST_{key}"), "") for key in ("PROJECT_ID", "IID")
        )
        path = f"/projects/{project}/merge_requests/{number}/notes"
        return Thread(given("CI_API_V4_URL"), path, path, "PUT", given("FFTRIG_TOKEN"))
    raise InputError("this is no job of GitHub Actions or GitLab CI, so there is no pull request")


def _pull_request(event: Path) -> int:
    try:
        return int(json.loads(event.read_bytes())["pull_request"]["number"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{event}: the job was not started by a pull request") from None


def post(thread: Thread, text: str, name: str) -> bool:
    """True if it replaced an earlier comment of this name."""
    marker = f"<!-- fftrig: {quote(name).replace('-', '%2D')} -->\n"
    body = marker + text
    if len(body) > MOST_CHARACTERS:
        body = body[: MOST_CHARACTERS - 2].rpartition("\n")[0] + "\n…"
    marked = (each for each in _comments(thread) if str(each.get("body")).startswith(marker[:-1]))
    if own := next((each for each in marked if _is_own(each, thread)), None):
        _call(thread, thread.edit_method, f"{thread.edit_path}/{quote(str(own.get('id')))}", body)
    else:
        _call(thread, "POST", thread.path, body)
    return own is not None


def _comments(thread: Thread) -> Iterator[dict[str, Any]]:
    for page in range(1, MOST_PAGES + 1):
        found = _call(thread, "GET", f"{thread.path}?per_page={PAGE}&page={page}")
        if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
            raise InputError(f"{thread.api}{thread.path}: the answer is no list of comments")
        yield from found
        if len(found) < PAGE:
            return


def _is_own(comment: Mapping[str, Any], thread: Thread) -> bool:
    """Anyone can write the marker, and a token may edit other people's comments."""
    author = comment.get("user") or comment.get("author") or {}
    try:
        return bool(author.get("id") == _call(thread, "GET", "/user").get("id"))
    except RefusedError:  # GitHub's token for a job is no user.
        return bool(author.get("type") == "Bot")


class RefusedError(InputError):
    pass


def _call(thread: Thread, method: str, path: str, body: str | None = None) -> Any:
    url = thread.api.rstrip("/") + path
    headers = {"Accept": "application/json", "Content-Type": "application/json"}
    data = None if body is None else json.dumps({"body": body}).encode()
    try:
        request = Request(url, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {thread.token}")
        with urlopen(request, timeout=TIMEOUT_S) as reply:
            return json.load(reply)
    except HTTPError as error:
        cause = f"{method} {url}: {error.code} {error.reason}"
        if error.code in (401, 403):
            advice = "the token must be allowed to write to pull requests, which a fork's is not"
            raise RefusedError(f"{cause}; {advice}") from None
        raise InputError(cause) from None
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{method} {url}: {error}") from None
