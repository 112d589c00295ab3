import shutil
import time
from pathlib import Path

import pytest
from web_helpers import serving

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
OWN_GAMES = ["Matches", "Pawns", "Faulty", "Hostile", "Looping", "Dealt"]


@pytest.fixture(scope="session")
def app():
    pytest.importorskip("fastapi")
    from outplay.web.app import create_app

    return create_app([f"{Path(__file__).with_name('page_games.py')}:{name}" for name in OWN_GAMES])


@pytest.fixture(scope="session")
def address(app):
    with serving(app) as started:
        yield started


@pytest.fixture
def client(address):
    with pytest.importorskip("httpx").Client(base_url=address, timeout=200, trust_env=False) as made:
        yield made


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, so it must not outlive the tests that use it."""
    api = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    api.expect.set_options(timeout=120_000)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, address):
    """A tab that fails its test on a script error, a breach of the content policy, or another host."""
    context = browser.new_context(base_url=address, reduced_motion="reduce")
    context.set_default_timeout(120_000)
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
    tab.on("request", lambda sent: sent.url.startswith((address, "blob:")) or faults.append(sent.url))
    yield tab
    context.close()
    assert faults == []


@pytest.fixture
def wait_for():
    def wait(condition):
        while not condition():  # pytest-timeout ends a wait that never does
            time.sleep(0.01)

    return wait


@pytest.fixture
def as_python(monkeypatch, app, wait_for):
    """All games then share one compilation of each search."""
    monkeypatch.setenv("OUTPLAY_COMPILE", "0")
    yield
    wait_for(lambda: app.state.searches.running == app.state.searches.waiting == 0)
