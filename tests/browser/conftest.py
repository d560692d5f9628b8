"""Opens pages that the program wrote in headless Chromium."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
PROGRAM = os.environ.get("CROWDSENSE", ROOT / "target/debug/crowdsense")


@pytest.fixture(scope="session")
def write_page(tmp_path_factory):
    """Runs the program with these arguments, and returns the page that it wrote."""

    def write(*arguments):
        html = tmp_path_factory.mktemp("page") / "player.html"
        subprocess.run([PROGRAM, *arguments, "--html", html], check=True)
        return html

    return write


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails if the page has an error or loads anything else."""
    page = browser.new_page(viewport={"width": 1200, "height": 700}, offline=True)
    messages, exceptions, requests = [], [], []
    page.on("console", lambda message: messages.append(message))
    page.on("pageerror", lambda error: exceptions.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_file(html):
        page.goto(html.as_uri())
        return page

    yield open_file
    page.close()
    assert [message.text for message in messages if message.type == "error"] == []
    assert exceptions == []
    assert len(requests) == 1


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("input")
