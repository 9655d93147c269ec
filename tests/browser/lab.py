"""A private JupyterLab and a Chromium to drive it, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from html import escape
from importlib.resources import files
from pathlib import Path

import nbformat
from playwright.sync_api import Error, expect, sync_playwright

PATIENCE = 120  # seconds; only a failure on a busy machine waits this long
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
    "docmanager-extension/plugin": {"autosave": False},
}
SESSION = "jupyterapp.shell.currentWidget?.sessionContext"
SLOW_LINK = """delay => {
    window.promptSend = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
        setTimeout(() => promptSend.call(this, data), delay);
    };
}"""
SET_CELL = """source => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.activeCellIndex = 1;
    notebook.activeCell.model.sharedModel.setSource(source);
}"""


class NoBrowser(Exception):
    pass


class Lab:
    """One browser tab that shows one notebook at a time."""

    def __init__(self, page, folder):
        self.page, self.folder, self.opened = page, folder, 0

    def open(self, *cells, notebook=None, run=True, dark=False, height=1000):
        """Open a scratch notebook of code `cells`, or a copy of the file `notebook`."""
        self.close()
        self.page.set_viewport_size({"width": 1280, "height": height})
        self.theme(dark)
        self.opened += 1
        self.path = self.folder / f"scratch{self.opened}.ipynb"
        if notebook:
            shutil.copy(notebook, self.path)
        else:
            scratch = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
            scratch.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(scratch, self.path)
        self._show()
        if run:
            self.command("notebook:run-all-cells")
            errors = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
            assert not errors.count(), errors.all_inner_texts()
        return self.page

    def show(self, source):
        """Run `source` as the second cell, in place of what was there."""
        self.page.evaluate(SET_CELL, source)
        self.command("notebook:run-cell")

    def theme(self, dark):
        self.page.emulate_media(color_scheme="dark" if dark else "light")
        self.page.wait_for_function(
            f"document.body.dataset.jpThemeLight == '{json.dumps(not dark)}'"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands to its end."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    @contextmanager
    def slow_link(self, round_trip=250):
        """Hold every message to the kernel back for `round_trip` milliseconds, in order."""
        self.page.evaluate(SLOW_LINK, round_trip)
        try:
            yield
        finally:
            self.page.evaluate("() => { WebSocket.prototype.send = window.promptSend }")
            self.page.wait_for_timeout(round_trip)

    def save_and_reopen(self):
        """Come back to the notebook as on another day, with a new kernel."""
        self.command("docmanager:save")
        self.close()
        self._show()

    def restart(self):
        """Restart the kernel, and leave the outputs on the page."""
        self.page.evaluate(f"async () => {{ await {SESSION}.restartKernel() }}")

    def close(self):
        self.page.evaluate(f"""async () => {{
            await {SESSION}?.shutdown();
            for (const widget of [...jupyterapp.shell.widgets("main")])
                if (widget.context) widget.dispose();
        }}""")

    def _show(self):
        self.command("docmanager:open", path=self.path.name)
        self.page.wait_for_function(
            f"{SESSION}?.path === '{self.path.name}' "
            f"&& {SESSION}.session?.kernel?.status === 'idle'",
            polling=100,
        )


@contextmanager
def server(home):
    """Start JupyterLab on a free loopback port, with its files under `home`; yield its address."""
    for name, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex(16)
    private = {
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
    }
    env = os.environ | {name: str(home / folder) for name, folder in private.items()}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        "--LabApp.extension_manager=readonly",
    ]
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            command, cwd=home / "files", env=env | {"JUPYTER_TOKEN": token}, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (found := [p for p in home.glob("runtime/jpserver-*.json") if p.stat().st_size]):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{json.loads(found[0].read_text())['port']}/lab?token={token}"
    finally:
        process.terminate()
        process.wait()


def with_chinese_font(home):
    """An environment in which Chromium on Linux finds the figures' Chinese font."""
    folder = escape(str(files("noto_cjk_sans_otc")))
    (home / "fonts.conf").write_text(
        f"<fontconfig><include>/etc/fonts/fonts.conf</include><dir>{folder}</dir></fontconfig>",
        encoding="utf-8",
    )
    return os.environ | {"FONTCONFIG_FILE": str(home / "fonts.conf")}


def launch(playwright, env=None):
    """Start Chromium, or raise `NoBrowser`."""
    try:
        return playwright.chromium.launch(executable_path=shutil.which("chromium"), env=env)
    except Error as error:
        reason = str(error).splitlines()[0]
        raise NoBrowser(f"no Chromium; run `playwright install chromium` ({reason})") from error


@contextmanager
def start(scale=1):
    """Yield a `Lab`, drawn at `scale` device pixels to the pixel, or raise `NoBrowser`."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        browser = launch(stack.enter_context(sync_playwright()), with_chinese_font(home))
        (home / "files").mkdir()
        address = stack.enter_context(server(home))
        stack.callback(browser.close)
        page = browser.new_page(viewport={"width": 1280, "height": 1000}, device_scale_factor=scale)
        page.set_default_timeout(1000 * PATIENCE)
        expect.set_options(timeout=250 * PATIENCE)
        page.goto(address)
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored }")
        lab = Lab(page, home / "files")
        stack.callback(lab.close)
        yield lab
