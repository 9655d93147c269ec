"""Time until a lesson is readable and its stepper answers: the book against stock JupyterLite.

Usage, from the project's root, with the groups `test` and `site` installed:
python -m benchmarks.site [--rounds 3] [--megabits 50]
"""

import argparse
import gzip
import json
import os
import platform
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from copy import deepcopy
from functools import cache, partial
from http.server import ThreadingHTTPServer
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from typing import NamedTuple

import nbformat
from playwright.sync_api import sync_playwright

from web.course import ROOT, Page
from web.lite import kernel as lite_kernel
from web.live import runtime
from web.live.archives import zipped
from web.live.scripts import scripts
from web.serving import HOST, Handler

LESSON = Page("03_cbow")
CELL, SCRIPT = next(item for item in scripts(LESSON).items() if "stepper" in item[1].code)
PACKED = (".whl", ".zip", ".png", ".woff", ".woff2")

READABLE = "[...document.querySelectorAll('h1')].some(h => /CBOW/.test(h.innerText))"
FIRST_STAGE = "document.querySelector('.w2v-live .w2v-picture')?.textContent.includes('1. ')"
NEXT = "[...document.querySelectorAll('.w2v-live button')].find(b => /Next/.test(b.textContent))"
SECOND_STAGE = "document.querySelector('.w2v-live .mod-active')?.textContent.includes('lookup')"
# The quickest that anyone could be: the cell is run as soon as there is a kernel to send it to.
HAS_KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
RUN_CELL = """id => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === id);
    jupyterapp.commands.execute("notebook:run-cell");
}"""


class Visit(NamedTuple):
    readable: float
    live: float
    megabytes_to_read: float
    megabytes: float


class Line:
    """The one connection that all of a visit's requests share. It counts what crosses it."""

    def __init__(self):
        self.bytes = 0
        self.megabits = None
        self.free_at = 0
        self.lock = Lock()

    def carry(self, size):
        with self.lock:
            self.bytes += size
            if not self.megabits:
                return
            now = time.perf_counter()
            # A sleeper that wakes late must not make the line slower than it is.
            self.free_at = max(self.free_at, now - 0.02) + 8 * size / (1e6 * self.megabits)
            delay = self.free_at - now
        time.sleep(max(delay, 0))


@cache
def body(path):
    if path.suffix in PACKED:
        return path.read_bytes()
    return gzip.compress(path.read_bytes(), 6)


class Host(Handler):
    """Serves as a static host does: compressed, and to be cached for ten minutes."""

    def send_head(self):
        path = Path(self.translate_path(self.path))
        if not path.is_file():
            return super().send_head()
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Length", len(body(path)))
        self.send_header("Cache-Control", "max-age=600")
        if path.suffix not in PACKED:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        return BytesIO(body(path))

    def copyfile(self, source, destination):
        while chunk := source.read(2**15):
            self.server.line.carry(len(chunk))
            destination.write(chunk)


@contextmanager
def serving(folder, line):
    for path in folder.rglob("*"):
        if path.is_file():
            body(path)  # now, and not while a visit is timed
    with ThreadingHTTPServer((HOST, 0), partial(Host, directory=folder, prefix="/")) as server:
        server.socket.listen(128)
        server.line = line
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}/"
        server.shutdown()


def build_book(site):
    options = ["--output", site, "--only", "book", "live", "--pages", LESSON.name]
    subprocess.run([sys.executable, "-m", "web", *options], cwd=ROOT, check=True)


def build_stock(site, workshop):
    """JupyterLite as `jupyter lite build` makes it, with local files in place of Pyodide's CDN."""
    notebook = deepcopy(LESSON.notebook)
    next(cell for cell in notebook.cells if cell.id == CELL).source = SCRIPT.code
    (workshop / "files").mkdir(parents=True)
    nbformat.write(notebook, workshop / "files" / f"{LESSON.name}.ipynb")
    extensions = [lite_kernel.EXTENSION, "@jupyter-widgets/jupyterlab-manager"]
    options = ["--apps=lab", "--no-sourcemaps", "--ignore-sys-prefix", f"--output-dir={site}"]
    for name in extensions:
        options.append(f"--LiteBuildConfig.federated_extensions={lite_kernel.EXTENSIONS / name}")
    command = [sys.executable, "-m", "jupyterlite_core", "build", *options]
    subprocess.run(command, cwd=workshop, check=True, capture_output=True)

    runtime.PYODIDE.unpack(site / runtime.FOLDER, *runtime.INTERPRETER)
    wheels = {runtime.HELPER: (runtime.helper_files(), runtime.HELPER_NEEDS)}
    for wheel in [*runtime.WHEELS, *lite_kernel.WHEELS]:
        wheels[wheel.file_name] = (runtime.slimmed(wheel), runtime.WHEELS.get(wheel, []))
    stock = runtime.stock_lock()["packages"]
    packages = {}
    for file_name, (files, depends) in wheels.items():
        entry = runtime.add_wheel(site, file_name, zipped(files), depends)
        packages[entry["name"]] = entry
    for name, entry in packages.items():
        for needed in stock.get(name, {}).get("depends", []):
            if needed.replace("_", "-") in packages:
                entry["depends"].append(needed)
    packages["jedi"]["depends"] = ["parso"]
    runtime.add_lock(site, packages).rename(site / runtime.FOLDER / "pyodide-lock.json")

    path = site / "jupyter-lite.json"
    config = json.loads(path.read_text())
    settings = config["jupyter-config-data"]
    settings["exposeAppInBrowser"] = True
    plugin = settings.setdefault("litePluginSettings", {})
    kernel = plugin.setdefault(f"{lite_kernel.EXTENSION}:kernel", {})
    kernel["pyodideUrl"] = f"./{runtime.FOLDER}/pyodide.mjs"
    path.write_text(json.dumps(config))


def start_in_book(page):
    page.wait_for_function("document.querySelector('.cell[data-state]')")
    page.evaluate("id => document.querySelector(`#cell-${id} .still`).click()", CELL)
    page.evaluate("id => document.querySelector(`#cell-${id}`).scrollIntoView()", CELL)


def start_in_stock(page):
    page.wait_for_function(f"Boolean({HAS_KERNEL})")
    page.evaluate(RUN_CELL, CELL)


def visit(playwright, profile, url, start_widget, line):
    """Start the browser on `profile`, open the lesson, start its stepper and press Next."""
    browser = playwright.chromium.launch_persistent_context(
        profile,
        executable_path=shutil.which("chromium"),
        viewport={"width": 1280, "height": 900},
        args=[f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"],
    )
    with closing(browser):
        page = browser.pages[0]
        page.set_default_timeout(300_000)
        page.wait_for_timeout(1000)  # for the browser's own start to die down
        line.bytes = 0
        began = time.perf_counter()
        page.goto(url, wait_until="commit")
        page.wait_for_function(READABLE)
        readable, bytes_to_read = time.perf_counter() - began, line.bytes
        start_widget(page)
        page.wait_for_function(f"Boolean({FIRST_STAGE} && {NEXT}?.checkVisibility())")
        page.evaluate(f"{NEXT}.click()")
        page.wait_for_function(SECOND_STAGE)
        return Visit(
            readable=readable,
            live=time.perf_counter() - began,
            megabytes_to_read=bytes_to_read / 1e6,
            megabytes=line.bytes / 1e6,
        )


def measure(folder, rounds, megabits):
    """Each case's visits, to the book and to the peer in turn."""
    line = Line()
    cases = {
        "Empty cache": ("first", None),
        "Warm cache": ("first", None),
        f"Empty cache, {megabits:g} Mbit/s": ("second", megabits),
    }
    visits = {case: {"book": [], "stock": []} for case in cases}
    with (
        serving(folder / "book", line) as book,
        serving(folder / "stock", line) as stock,
        sync_playwright() as playwright,
    ):
        sides = {
            "book": (book + LESSON.address, start_in_book),
            "stock": (f"{stock}lab/index.html?path={LESSON.name}.ipynb", start_in_stock),
        }
        for number in range(rounds):
            for case, (profile, speed) in cases.items():
                line.megabits = speed
                for side, (url, start_widget) in sides.items():
                    home = folder / f"profile-{number}-{profile}-{side}"
                    measured = visit(playwright, home, url, start_widget, line)
                    visits[case][side].append(measured)
                    print(f"{case}, {side}: {measured.live:.1f} s", file=sys.stderr)
    return visits


def report(visits):
    print(
        "| Visit | Where | Readable | MB by then | Stepper answers (range) | MB by then | Ratio |"
    )
    print("|---|---|---|---|---|---|---|")
    for case, sides in visits.items():
        peer = median(one.live for one in sides["stock"])
        for side, name in [("book", "The book"), ("stock", "Stock JupyterLite")]:
            middle = Visit(*map(median, zip(*sides[side], strict=True)))
            times = [one.live for one in sides[side]]
            print(
                f"| {case} | {name} | {middle.readable:.2f} s | {middle.megabytes_to_read:.2f} "
                f"| {middle.live:.1f} s ({min(times):.1f}–{max(times):.1f}) "
                f"| {middle.megabytes:.1f} | {middle.live / peer:.2f} |"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--megabits", type=float, default=50, help="of the limited connection")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        build_book(folder / "book")
        build_stock(folder / "stock", folder / "workshop")
        visits = measure(folder, options.rounds, options.megabits)
    print(
        f"{platform.platform()}, {os.cpu_count()} cores; Pyodide {runtime.PYODIDE.version}, "
        f"JupyterLite {version('jupyterlite-core')}; medians of {options.rounds}"
    )
    report(visits)


if __name__ == "__main__":
    main()
