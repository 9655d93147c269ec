"""A folder served on loopback while a test runs."""

from contextlib import contextmanager
from threading import Thread

from web.serving import Server


@contextmanager
def serving(folder, prefix="/"):
    with Server(folder, prefix=prefix) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
