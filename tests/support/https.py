"""An artifact store on loopback, with a certificate of its own."""

import contextlib
import gzip
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MEGABYTE = b" " * 2**20


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.split("?")[0].strip("/")
        with contextlib.suppress(OSError):  # the client hangs up on what is too large
            if path in self.server.files:
                self.answer(200, self.server.files[path].encode())
            elif path.startswith("gzip/"):
                self.answer(200, gzip.compress(self.server.files[path[5:]].encode()), content_encoding="gzip")
            elif path == "redirect":
                self.answer(302, b"", location="/catalog.json")
            elif path == "oversized":
                self.answer(200, b"", content_length=257 * 2**20)
            elif path == "inflating":
                self.answer(200, gzip.compress(MEGABYTE * 257, 1), content_encoding="gzip")
            elif path == "cut":
                self.answer(200, b"{}", content_length=100)
            elif path == "endless":
                self.send_response(200)
                self.end_headers()
                while True:
                    self.wfile.write(MEGABYTE)
            else:
                self.answer(404, b"Not found")

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in ({"content_length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Store(ThreadingHTTPServer):
    def get_request(self):
        self.connections += 1
        return super().get_request()


@contextlib.contextmanager
def artifact_store(folder, files):
    """The server has `url`, `certificate` and a count of `connections`."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=store",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate], check=True, capture_output=True)  # fmt: skip
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with Store(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.files, server.connections, server.certificate = files, 0, certificate
        server.url = f"https://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
