"""Start a browser and the notebook servers, and drive a notebook as its user would."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from secrets import token_hex

from playwright.sync_api import sync_playwright

PATIENCE_MS = 120_000  # a kernel's first fit may have to compile


@contextmanager
def chromium():
    """The system's Chromium if there is one, else Playwright's."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    quiet = ["background-networking", "component-update", "sync", "quic", "gpu"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=[f"--disable-{name}" for name in quiet]
        )
        yield browser
        browser.close()


@contextmanager
def serve(folder, *arguments):
    """Run `python -m *arguments` on a free local port, away from the user's own settings."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    homes += ["XDG_CONFIG_HOME", "XDG_STATE_HOME"]
    environment = os.environ | {name: str(folder / f".{name.lower()}") for name in homes}
    environment["MARIMO_SKIP_UPDATE_CHECK"] = "1"
    log = folder / ".server.log"
    command = [sys.executable, "-m", *arguments, f"--port={port}"]
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _is_listening(port):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def _is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Jupyter:
    """A server with both JupyterLab and Notebook 7."""

    def __init__(self, folder, url, token):
        self.folder, self._url, self._token = folder, url, token

    def open(self, page, name=None, app="lab"):
        """Open a notebook of the folder, or else a new one."""
        if name is None:
            name = f"{token_hex(4)}.ipynb"
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            content = {"cells": [], "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
            (self.folder / name).write_text(json.dumps(content))
        route = f"lab/workspaces/{token_hex(4)}/tree" if app == "lab" else "notebooks"
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{self._url}/{route}/{name}?token={self._token}")
        return Notebook(page, name)


@contextmanager
def jupyter(folder):
    token = token_hex()
    settings = folder / ".jupyter_config_dir/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    with serve(
        folder,
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ) as url:
        yield Jupyter(folder, url, token)


_PANEL = "window.jupyterapp?.shell.currentWidget"
_KERNEL = f"{_PANEL}?.sessionContext?.session?.kernel"


class Notebook:
    def __init__(self, page, name):
        self.page, self.name = page, name
        self.wait_for_kernel()

    def wait_for_kernel(self):
        self.page.wait_for_function(f"{_KERNEL}?.status === 'idle'")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def kernel(self, action):
        """Interrupt, restart or shut down the kernel."""
        self.page.evaluate(f"async () => {{ await {_KERNEL}.{action}() }}")

    def run_cell(self, code):
        """Make `code` the notebook's only cell, and run it."""
        script = f"""code => {{
            const {{ content, model }} = {_PANEL};
            model.sharedModel.insertCell(0, {{ cell_type: "code", source: code }});
            model.sharedModel.deleteCellRange(1, model.cells.length);
            content.activeCellIndex = 0;
        }}"""
        self.page.evaluate(script, code)
        self.command("notebook:run-cell")

    def start(self, code, expression="None"):
        """Send code to the kernel, without waiting for it."""
        # Widget messages travel apart from code, which could overtake them.
        self.page.locator(".dm-progress[aria-busy=true]").first.wait_for(state="detached")
        script = f"""([code, value]) => {{
            window.reply = {_KERNEL}.requestExecute({{ code, user_expressions: {{ value }} }}).done;
        }}"""
        plain = "lambda x: x.tolist()"
        self.page.evaluate(
            script,
            [code, f"__import__('json').dumps(({expression}), default={plain}).encode().hex()"],
        )

    def reply(self):
        return self.page.evaluate("async () => (await window.reply).content")

    def run(self, code, expression="None"):
        """Run code in the kernel, and return the value of `expression` after it."""
        self.start(code, expression)
        reply = self.reply()
        assert reply["status"] == "ok", "\n".join(reply["traceback"])
        value = reply["user_expressions"]["value"]
        assert value["status"] == "ok", "\n".join(value["traceback"])
        return json.loads(bytes.fromhex(value["data"]["text/plain"].strip("'")))

    def value(self, expression):
        return self.run("", expression)
