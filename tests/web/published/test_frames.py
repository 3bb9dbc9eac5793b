"""A published page in another site's frame, out of focus, and on a device that will not do."""

import pytest

from support.classroom import protocol_file, until
from support.published import Visitor, collected, hosted, published, rows_of

HOST = """<!doctype html><body style="height: 3000px"><p id="around">Our course</p>
<iframe src="site/" sandbox="{allowed}" width="900" height="600"></iframe>"""


class InFrame(Visitor):
    def look(self):
        seen = self.page.frames[1].evaluate("window.seen ?? {}")
        return seen.get("scene") or {"name": ""}, seen.get("at")


def test_a_frame_that_forbids_everything_but_scripts_claims_no_save(devices, tmp_path):
    with hosted(tmp_path) as host:
        protocol = protocol_file(tmp_path, "trials = 4\npractice = 0")
        published(protocol, tmp_path, completion_url=f"{host.url}/done")
        (tmp_path / "index.html").write_text(HOST.format(allowed="allow-scripts allow-same-origin"))
        visitor = InFrame(page := devices.laptop(), host.url)
        frame = page.frames[1]
        visitor.answer(1)
        assert page.evaluate("scrollY") == 0

        page.click("#around")
        frame.wait_for_function("() => !document.hasFocus()")
        # The trial on show would wait for its deadline, so it gets an answer that is no key's.
        frame.evaluate("dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyD' }))")
        visitor.go_to("paused")
        frame.wait_for_selector("#unfocused")
        page.mouse.click(30, 150)
        frame.wait_for_selector("#unfocused", state="hidden")
        until(lambda: (visitor.step(), frame.is_visible("section#hand-in"))[1])

        page.keyboard.press("Space")
        frame.wait_for_selector("#status:has-text('may have blocked')")
        assert not frame.is_visible("#complete")
        page.keyboard.press("Space")
        frame.wait_for_selector("#complete")
        page.keyboard.press("Space")
        frame.wait_for_selector(f"#status:has-text('{host.url}/done')")
        (session,) = collected(tmp_path / "data", frame.input_value("#code")).sessions
        frame.click("#again")
        frame.click("#yes")
        frame.wait_for_selector("[data-scene=welcome]")
    assert ["focus-lost" in row["flags"] for row in rows_of(session)] == [False, True, False, False]


@pytest.mark.journeys
def test_a_study_waits_for_its_screen_and_its_keyboard_and_offers_full_screen(devices, tmp_path):
    top = 'trials = 3\npractice = 0\ninput = "keyboard"\nmin_screen_px = [800, 500]'
    visitor = Visitor(
        page := devices.phone(), published(protocol_file(tmp_path, top), tmp_path).as_uri()
    )
    page.wait_for_selector("#reason:has-text('800 × 500')")
    page.set_viewport_size({"width": 1000, "height": 700})
    page.wait_for_selector("#reason:has-text('needs a keyboard')")
    page.keyboard.press("Space")
    visitor.go_to("welcome")
    page.keyboard.press("f")
    page.wait_for_function("() => document.fullscreenElement")
    page.wait_for_selector("#full-screen", state="hidden")
    visitor.touch = False
    visitor.finish()
    (session,) = collected(tmp_path / "data", visitor.save(tmp_path)).sessions
    assert {row["input"] for row in rows_of(session)} == {"keyboard"}
