"""A small service on loopback with its OpenAPI description, for live connectors."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

SECRET = "s3cret/for+tests"
VARIABLES = {"LIBRARY_SECRET": SECRET}
TEXT = {"type": "string"}
BOOK = {
    "type": "object",
    "required": ["id", "title"],
    "properties": {
        "id": {"type": "integer"},
        "title": TEXT,
        "pages": {"type": "integer", "minimum": 1},
        "state": {"enum": ["in", "lent"]},
        "authors": {
            "type": "array",
            "items": {"type": "object", "properties": {"name": TEXT, "born": {"type": "integer"}}},
        },
    },
}
BOOKS = [
    {"id": n, "title": f"Volume {n}", "pages": 100 * n, "authors": [{"name": f"Author {n}", "born": 1900 + n}]}
    for n in range(1, 7)
]
COVER = b"\x89PNG\r\n\x1a\n\x00\xff"


@dataclass
class Seen:
    method: str
    path: str  # as it was sent
    query: dict
    headers: Message
    body: bytes
    time: float


@dataclass
class Answer:
    body: object = None  # a JSON value, bytes, or a function that yields bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        path, _, query = self.path.partition("?")
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, path, parse_qs(query), self.headers, sent, time.monotonic())
        self.server.seen.append(seen)
        answer = self.server.routes.get(path, Answer({"error": "no such path"}, 404))
        answer = answer(seen) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        with contextlib.suppress(OSError):  # the client hangs up on what is too large or slow
            self.send_response(answer.status)
            for name, value in ({"Content-Type": "application/json"} | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            body = answer.body
            for piece in body() if callable(body) else [body if isinstance(body, bytes) else json.dumps(body).encode()]:
                self.wfile.write(piece)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def service(routes):
    """The server has `url`, `routes` and the requests that it has `seen`. `ended` is set when the test is over."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.seen, server.ended = routes, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.ended.set()
            server.shutdown()


def library_service():
    return service(
        {
            "/books": BOOKS,
            "/books/2": BOOKS[1],
            "/covers/2": Answer(COVER, headers={"Content-Type": "application/octet-stream"}),
        }
    )


def parameter(name, place="query", schema=TEXT, **more):
    return {"name": name, "in": place, "schema": schema, "required": place == "path"} | more


def reading(schema, *parameters, media_type="application/json", **airbyte):
    """An operation. `record_extractor=...` stands for `x-airbyte-record-extractor`."""
    keys = {"x-airbyte-" + name.replace("_", "-"): value for name, value in airbyte.items()}
    return {
        "parameters": list(parameters),
        "responses": {"200": {"description": "", "content": {media_type: {"schema": schema}}}},
    } | keys


def list_of(schema):
    return {"type": "array", "items": schema}


def description(paths=None, schemes=None):
    book = {"$ref": "#/components/schemas/Book"}
    usual = {
        "/books": {"get": reading(list_of(book), parameter("shelf")), "post": reading(book)},
        "/books/{id}": {
            "get": reading(book, parameter("id", "path")),
            "delete": reading(book, parameter("id", "path")),
        },
        "/covers/{id}": {"get": reading({}, parameter("id", "path"), media_type="image/png")},
    }
    components = {"schemas": {"Book": BOOK}, "securitySchemes": schemes or {}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Library", "version": "4"},
        "paths": paths or usual,
        "components": components,
    }


def write_connector(cli, server, described=None, **settings):
    cli.write("library.openapi.json", described or description())
    usual = {
        "name": "library",
        "definition": "library.openapi.json",
        "base_url": server.url,
        "credentials": {"token": "${env.LIBRARY_SECRET}"},
    }
    return cli.write("library.yaml", {key: value for key, value in (usual | settings).items() if value is not None})
