"""A web server for looking at the built site on this computer."""

from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO

HOST = "127.0.0.1"


class Handler(SimpleHTTPRequestHandler):
    """Serves a folder under the path `prefix`, and nothing outside that path."""

    protocol_version = "HTTP/1.1"
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = {
        ".css": "text/css",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }

    def __init__(self, *arguments: Any, prefix: str, **options: Any) -> None:
        self.prefix = prefix
        super().__init__(*arguments, **options)

    def handle(self) -> None:
        with suppress(ConnectionError):  # a tab was closed during a download
            super().handle()

    def send_head(self) -> BinaryIO | None:
        if not self.path.startswith(self.prefix):
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        return super().send_head()

    def translate_path(self, path: str) -> str:
        return super().translate_path("/" + path.removeprefix(self.prefix))

    def log_message(self, format: str, *arguments: Any) -> None:
        """Stay quiet: one page of JupyterLite makes hundreds of requests."""


class Server(ThreadingHTTPServer):
    """Serves `site` on the loopback address. With port 0, the system picks a free one."""

    request_queue_size = 128

    def __init__(self, site: Path, port: int = 0, prefix: str = "/") -> None:
        super().__init__((HOST, port), partial(Handler, directory=site, prefix=prefix))
        self.address = f"http://{HOST}:{self.server_port}{prefix}"
