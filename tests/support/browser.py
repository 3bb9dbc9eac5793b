"""The system's Chromium through Playwright, as phones and laptops.

A test module imports the fixtures `chromium` and `devices`, or its conftest.py does.
"""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
WAIT_MS = 60_000
# An object that is shown as text throws, at whatever moment that happens.
NO_OBJECT_AS_TEXT = """new MutationObserver((changes) => {
  for (const { target } of changes) {
    if (!target.textContent?.includes("[object ")) continue;
    if (target.innerText?.includes("[object ")) throw new Error(`shown: ${target.innerText}`);
  }
}).observe(document, { childList: true, subtree: true });"""
_STAGE = """() => {
  const stage = document.querySelector(".stage");
  return [navigator.maxTouchPoints, stage.clientWidth, stage.clientHeight];
}"""


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.fail("Chromium is not installed, or not on the PATH")
    return path


@contextmanager
def open_chromium(**options):
    path = chromium_path()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, **options)
        try:
            yield browser
        finally:
            browser.close()


class Devices:
    """Opens pages that share no storage, and notes what none of them should ever do."""

    def __init__(self, browser):
        self.browser, self.contexts, self.faults = browser, [], []

    def phone(self, url=None, **options):
        return self._open(url, {**PHONE, **options})

    def laptop(self, url=None, **options):
        return self._open(url, {**LAPTOP, **options})

    def _open(self, url, options):
        context = self.browser.new_context(**options)
        self.contexts.append(context)
        context.set_default_timeout(WAIT_MS)
        context.add_init_script(NO_OBJECT_AS_TEXT)
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("console", self._logged)
        context.on("request", self._requested)
        page = context.new_page()
        if url:
            page.goto(url)
        return page

    def _logged(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _requested(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            self.faults.append(f"a request to another host: {request.url}")


# Not for the whole session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="module")
def chromium():
    with open_chromium() as browser:
        yield browser


@pytest.fixture
def devices(chromium):
    """Fails the test if a page threw, showed "[object", broke its policy or asked another host."""
    opened = Devices(chromium)
    yield opened
    for context in opened.contexts:
        context.close()
    assert opened.faults == []


def place_of(target, scene, width, height):
    """Where a target of a scene (both as JSON) lies on a stage that fills a page of this size."""
    scale = min(width / scene["width"], height / scene["height"])
    x = width / 2 + (target["x"] - scene["width"] / 2) * scale
    y = height / 2 + (target["y"] - scene["height"] / 2) * scale
    return x, y


def press_target(page, scene, target):
    """Tap or click the target."""
    touch, *size = page.evaluate(_STAGE)
    x, y = place_of(target, scene, *size)
    if touch:
        page.touchscreen.tap(x, y)
    else:
        page.mouse.click(x, y)
