"""A GitHub Enterprise on loopback: the API under /api/v3, and git over HTTP."""

import json
import os
import re
import subprocess
import threading
import traceback
from base64 import b64decode
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from tests.support.github.api import NAME, READ_TOKEN, TOKENS, Api, RefusedError
from tests.support.github.description import Operation


@dataclass
class Fault:
    """The next `times` requests that match get this answer. With `lands`, they take effect all the same."""

    request: str
    status: int  # 0 drops the connection
    body: dict = field(default_factory=lambda: {"message": "Server Error"})
    headers: dict = field(default_factory=dict)
    times: int = 1
    lands: bool = False


class GitHub(Api):
    def __init__(self, url, remote):
        super().__init__(url, remote)
        self.faults = []
        self.requests = []  # to the API, as "METHOD path"
        self.pushes = 0
        self.page_size = 100
        self.rate_limit = 1000
        self.violations = []

    @property
    def writes(self):
        return [request for request in self.requests if not request.startswith(("GET", "QUERY"))]

    def fail(self, *arguments, **options):
        self.faults.append(Fault(*arguments, **options))

    def answer(self, method, target, token, body):
        if target == "/api/graphql":  # which the OpenAPI description does not cover
            self.requests.append("QUERY /graphql")
            status, reply = self.route("POST /graphql", token, {}, body)
            return status, {}, reply
        parts = urlsplit(target)
        path, query = unquote(parts.path.removeprefix("/api/v3")), dict(parse_qsl(parts.query))
        request = f"{method} {path.removeprefix(f'/repos/{NAME}')}"
        self.requests.append(request)
        operation = Operation(method, path)
        operation.check_request(query, body)
        fault = next((each for each in self.faults if each.times and re.fullmatch(each.request, request)), None)
        if not fault or fault.lands:
            try:
                status, reply = self.route(request, token, query, body)
            except RefusedError as refused:
                status, reply = refused.args
        if fault:
            fault.times -= 1
            return fault.status, fault.headers, fault.body
        headers = {}
        if isinstance(reply, list) and method == "GET":
            reply, headers = self._page(reply, parts.path, query)
        headers |= {"X-RateLimit-Limit": self.rate_limit, "X-RateLimit-Remaining": self.rate_limit - len(self.requests)}
        return status, headers, operation.reply(status, reply)

    def _page(self, items, path, query):
        page, size = int(query.get("page", 1)), min(self.page_size, int(query.get("per_page", 30)))
        link = f'<{self.url}{path}?{urlencode({**query, "page": page + 1})}>; rel="next"'
        return items[(page - 1) * size : page * size], {"Link": link} if len(items) > page * size else {}


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        github, body = self.server.github, self._body()
        credentials = self.headers.get_all("Authorization", [])
        if len(credentials) > 1:
            return self._send(400, {}, b'Duplicate header: "Authorization"')
        scheme, _, token = "".join(credentials).partition(" ")
        if not self.path.startswith("/api/"):
            return self._git(b64decode(token).decode().partition(":")[2] if scheme.lower() == "basic" else "", body)
        try:
            status, headers, reply = github.answer(self.command, self.path, token, json.loads(body) if body else None)
        except Exception:
            github.violations.append(f"{self.command} {self.path}\n{traceback.format_exc()[-1500:]}")
            status, headers, reply = 400, {}, {"message": "This is not what GitHub's description allows"}
        return status and self._send(
            status, {"Content-Type": "application/json", **headers}, json.dumps(reply).encode()
        )

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = handle_any  # noqa: N815

    def _git(self, token, body):
        github, parts = self.server.github, urlsplit(self.path)
        if token not in TOKENS:
            return self._send(401, {"WWW-Authenticate": 'Basic realm="GitHub"'}, b"")
        if "git-receive-pack" in self.path and token == READ_TOKEN:
            return self._send(403, {"Content-Type": "text/plain"}, b"Write access to repository not granted.")
        github.pushes += parts.path.endswith("git-receive-pack")
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(github.remote),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "token",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": re.sub(rf"^/{NAME}(\.git)?", "", parts.path),
            "QUERY_STRING": parts.query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        output = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return self._send(int(headers.pop("Status", "200")[:3]), headers, content)

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def _send(self, status, headers, content):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serve(remote):
    """For the bare repository `remote`. Fails at the end if any traffic broke GitHub's description."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.github = GitHub(f"http://127.0.0.1:{server.server_port}", remote)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.github
        finally:
            server.shutdown()
        assert not server.github.violations, "\n".join(server.github.violations)
