"""The daily test's page on a phone, with the simulated person of phone_robot.js."""

import json
from datetime import datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from support.browser import WAIT_MS
from support.classroom import until
from support.command import ROOT

FROZEN = ROOT / "tests" / "frozen" / "phone-1"
FIRST_DAY = datetime.fromisoformat("2031-05-01T08:30+02:00")
expect.set_options(timeout=WAIT_MS)


class Phone:
    def __init__(self, devices, url, day=0, before="", **options):
        """`before` is a script that runs ahead of the page's own."""
        self.page = page = devices.phone(timezone_id="Europe/Berlin", **options)
        clock = json.dumps({"clock": 1000 * (FIRST_DAY + timedelta(day)).timestamp()})
        page.add_init_script(f"localStorage.robot ??= {clock!r}; {before}")
        page.add_init_script(path=Path(__file__).with_name("phone_robot.js"))
        page.goto(url)
        page.wait_for_selector("#start")

    def become(self, **person):
        self.page.evaluate("(changes) => robot.set(changes)", person)

    def return_on(self, day):
        """The page stayed open, and is looked at again on that day."""
        look = """(hidden) => {
          Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }"""
        self.page.evaluate(look, True)
        self.become(clock=(FIRST_DAY + timedelta(day)).isoformat())
        self.page.evaluate(look, False)

    def go_to(self, tab):
        self.page.tap(f"#tabs [href='#{tab}']")
        self.page.wait_for_selector(f"section#{tab}")

    def take_test(self, **person):
        """Returns the result's figure, verdict and remarks."""
        self.become(**person)
        self.page.tap("#start")
        self.page.wait_for_selector("section#day")
        return self.result()

    def start_until(self, **person):
        """Begins a test, and returns once the person stops."""
        self.become(**person)
        self.page.tap("#start")
        until(lambda: self.page.evaluate("robot.isWaiting"))

    def result(self):
        texts = (
            self.page.locator(id).all_inner_texts() for id in ("#figure", "#verdict", "#remarks")
        )
        return tuple("".join(each) for each in texts)

    def done(self):
        self.page.tap("#done")
        self.page.wait_for_selector("#tabs")

    def listed(self):
        """The history's rows, the latest first."""
        self.go_to("history")
        return [" ".join(row.split()) for row in self.page.locator("#days a").all_inner_texts()]

    def save(self, name, folder):
        self.go_to("data")
        with self.page.expect_download() as download:
            self.page.tap(f"#{name}")
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def offer(self, path):
        self.go_to("data")
        self.page.set_input_files("#restore-file", path)

    def restore(self, path, answer):
        """Returns what the page said of the backup."""
        self.offer(path)
        said = self.page.inner_text("#found")
        self.page.tap(f"#{answer}")
        self.page.wait_for_selector("section#history")
        return said
