"""A headless browser for the playground's tests. `DEEPEN_TEST_BROWSER` names one that is not on the PATH."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tools.get_program import BROWSERS

PATIENCE_MS = 40_000


@pytest.fixture(scope="package")
def browser():
    folders = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    found = (shutil.which(name, path=folders) for name in BROWSERS)
    program = os.environ.get("DEEPEN_TEST_BROWSER") or next(filter(None, found), None)
    assert program, "No Chromium was found. `make test` gets one."
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def tab(browser):
    """One tab for all tests, since opening one takes longer than most tests."""
    context = browser.new_context(reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(PATIENCE_MS)
    return context.new_page()


@pytest.fixture
def page(tab, service):
    """The playground. The test fails if a script does, or if anything is asked of another host."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error.stack),
        "console": lambda line: line.type == "error" and "status of 4" not in line.text and faults.append(line.text),
        "request": lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1100, "height": 800})
    if not tab.url.startswith(service.url):
        tab.goto(service.url)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults
