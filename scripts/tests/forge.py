"""A mock of GitHub's and GitLab's comment APIs on loopback, and a runner for workflows' steps."""

import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

TOKEN = "the-token"
US = {"id": 7, "type": "Bot"}
# The paths that list and add, and the method and the path that edit.
ROUTES = {
    "github": ("/repos/me/app/issues/5/comments", "PATCH", "/repos/me/app/issues/comments/"),
    "gitlab": ("/projects/9/merge_requests/5/notes", "PUT", "/projects/9/merge_requests/5/notes/"),
}


class Forge(ThreadingHTTPServer):
    def __init__(self, kind):
        super().__init__(("127.0.0.1", 0), Handler)
        self.kind, self.comments = kind, []

    def add(self, body, author):
        key = "user" if self.kind == "github" else "author"
        self.comments.append({"id": len(self.comments), "body": body, key: author})
        return self.comments[-1]

    def variables(self):
        url = f"http://127.0.0.1:{self.server_port}"
        if self.kind == "gitlab":
            request = {"CI_MERGE_REQUEST_PROJECT_ID": "9", "CI_MERGE_REQUEST_IID": "5"}
            return {"CI_API_V4_URL": url, "FFTRIG_TOKEN": TOKEN, "no_proxy": "*", **request}
        (event := Path("event.json").absolute()).write_text('{"pull_request": {"number": 5}}')
        request = {"GITHUB_REPOSITORY": "me/app", "GITHUB_EVENT_PATH": str(event)}
        return {"GITHUB_API_URL": url, "no_proxy": "*", **request}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        status, reply = self.route()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = do_PUT = answer  # noqa: N815

    def route(self):
        forge, url = self.server, urlsplit(self.path)
        listing, edit_method, edit_path = ROUTES[forge.kind]
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}
        if url.path == "/user":  # GitHub's token for a job is no user.
            return (403, {}) if forge.kind == "github" else (200, US)
        if (self.command, url.path) == ("GET", listing):
            query = {key: int(value) for key, [value] in parse_qs(url.query).items()}
            size, page = min(query.get("per_page", 20), 100), query.get("page", 1)
            return 200, forge.comments[(page - 1) * size : page * size]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if len(body) > 65_536:
            return 422, {}
        if (self.command, url.path) == ("POST", listing):
            return 201, forge.add(body, US)
        if self.command == edit_method and url.path.startswith(edit_path):
            (comment := forge.comments[int(url.path.removeprefix(edit_path))])["body"] = body
            return 200, comment
        return 404, {}

    def log_message(self, *_):
        pass


@contextmanager
def serving(kind):
    with Forge(kind) as forge:
        threading.Thread(target=forge.serve_forever, args=(0.01,)).start()
        try:
            yield forge
        finally:
            forge.shutdown()


def without_ci():
    """The tests may themselves run in a hosted job, whose real API they must never meet."""
    return {
        k: v for k, v in os.environ.items() if not re.match("GITHUB_|GITLAB_|CI_|FFTRIG_TOKEN", k)
    }


def run_job(kind, job, folder, variables):
    """Runs all but the steps that check out, install and upload. True if the job passes."""
    steps = [{"run": "\n".join(job["script"])}] if kind == "gitlab" else job["steps"]
    passed = True
    for step in steps:
        is_due = passed or step.get("if") == "${{ !cancelled() }}"
        if is_due and "run" in step and not step.get("name", "").startswith("Install"):
            own = {
                k: v.replace("${{ github.token }}", TOKEN) for k, v in step.get("env", {}).items()
            }
            done = subprocess.run(
                ["bash", "-ec", step["run"]], cwd=folder, env=without_ci() | variables | own
            )
            passed &= done.returncode == 0 or step.get("continue-on-error", False)
    return passed
