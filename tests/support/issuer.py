"""An authorization server on loopback that only publishes keys, and tokens signed with them."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        documents = {server.metadata_path: {"issuer": server.name, "jwks_uri": server.origin + "/keys"}, "/keys": {"keys": server.published()}}
        self.send_response(200 if self.path in documents else 404)
        self.end_headers()
        self.wfile.write(json.dumps(documents.get(self.path)).encode())

    def log_message(self, *_):
        pass


class Issuer(ThreadingHTTPServer):
    def __init__(self, keys):
        super().__init__(("127.0.0.1", 0), Handler)
        self.keys, self.asked = dict(keys), []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.name = self.origin + "/realm"
        self.metadata_path = "/realm/.well-known/openid-configuration"

    def published(self):
        kinds = {"rsa": jwt.algorithms.RSAAlgorithm, "ec": jwt.algorithms.ECAlgorithm}
        return [json.loads(kinds[name.split("-")[0]].to_jwk(key.public_key())) | {"kid": name} for name, key in self.keys.items()]

    def token(self, audience, kid="rsa", algorithm="RS256", key=None, header=None, **claims):
        claims = {"iss": self.url, "aud": audience, "sub": "viewer", "scope": "openid mcp", "exp": int(time.time()) + 600} | claims
        signer = None if algorithm == "none" else key or self.keys[kid]
        return jwt.encode({name: claim for name, claim in claims.items() if claim is not None}, signer, algorithm, {"kid": kid} | (header or {}))


@contextlib.contextmanager
def mock_issuer(keys):
    with Issuer(keys) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
