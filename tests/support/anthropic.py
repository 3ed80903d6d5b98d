"""A stand-in for the Messages API, on loopback."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


def message(text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "…", "signature": "s"}, {"type": "text", "text": text if isinstance(text, str) else json.dumps(text)}]
    return 200, {}, {"type": "message", "role": "assistant", "content": content, "stop_reason": stop_reason}


def tool_use(**inputs):
    status, headers, reply = message("Let me look.", "tool_use")
    reply["content"] += [{"type": "tool_use", "id": "use_" + name, "name": name, "input": given} for name, given in inputs.items()]
    return status, headers, reply


def error(status, text="failed", **headers):
    return status, {name.replace("_", "-"): value for name, value in headers.items()}, {"type": "error", "error": {"message": text}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        reply = self.server.replies.pop(0)
        if reply is None:
            return  # the connection closes with no answer
        status, headers, content = reply
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def mock_api(replies):
    """Gives the base URL, and the list that the requests are added to."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests = list(replies), []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", server.requests
        finally:
            server.shutdown()
