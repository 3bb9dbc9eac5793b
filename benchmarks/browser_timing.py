"""RT error of the pupil's page and a published page beside jsPsych, in Chromium on the rig.

Usage: python benchmarks/browser_timing.py [--trials 60]
jsPsych is installed with npm into a temporary folder, for this run only.
"""

import argparse
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from random import Random

from rig import PROTOCOL, Errors, errors_of, play, private_screen, table

from support.browser import open_chromium
from support.classroom import command, until
from support.jatos import archived, jatos_with
from support.published import collected, published, rows_of

ROUNDS = 2  # they take turns, so that a slow minute of the machine hits all
NOTICE_MS = 3000  # Chromium's notice about full screen fades in meanwhile
PACKAGES = ("jspsych@8.3.0", "@jspsych/plugin-html-keyboard-response@2.1.0")
# The same trial as jsPsych's tutorial would write it.
JSPSYCH = """<!doctype html>
<script src="node_modules/jspsych/dist/index.browser.js"></script>
<script src="node_modules/@jspsych/plugin-html-keyboard-response/dist/index.browser.js"></script>
<link rel="stylesheet" href="node_modules/jspsych/css/jspsych.css">
<body style="background: #14161b; color: #e8eaee"></body>
<script>
const jsPsych = initJsPsych(), type = jsPsychHtmlKeyboardResponse;
const patch = '<div style="position:fixed;top:0;left:0;width:60px;height:60px;background:#fff">';
const trial = [
  { type, stimulus: "+", choices: "NO_KEYS", trial_duration: 60 },
  { type, stimulus: patch + '</div><b style="font-size:75px;color:#3578ff">RED</b>',
    choices: ["d"], trial_duration: 1000, post_trial_gap: 40, data: { timed: true } },
];
const timeline = [{ type, stimulus: "Space" }, { timeline: trial, repetitions: TRIALS }];
jsPsych.run(timeline).then(() => {
  window.logged = jsPsych.data.get().filter({ timed: true }).values().map((row) => row.rt);
});
</script>
"""


@contextmanager
def full_screen_page(screen, url):
    with open_chromium(headless=False, env=screen.env) as browser:
        page = browser.new_context(no_viewport=True).new_page()
        tools = page.context.new_cdp_session(page)
        window = tools.send("Browser.getWindowForTarget")["windowId"]
        # With no window manager, full screen only hides the tool bars.
        size = {"left": 0, "top": 0, "width": screen.width, "height": screen.height}
        page.goto(url)
        for _ in range(5):
            for bounds in ({"windowState": "normal"}, size, {"windowState": "fullscreen"}):
                tools.send("Browser.setWindowBounds", {"windowId": window, "bounds": bounds})
                page.wait_for_timeout(200)
            page.wait_for_timeout(NOTICE_MS)
            if max(screen.pixel(20, 20)) < 40:
                break
        else:
            raise SystemExit("The page does not fill the virtual screen.")
        screen.click(screen.width - 20, screen.height / 2)
        yield page


def ours(screen, folder, trials, rng):
    (folder / "timing.toml").write_text(PROTOCOL)
    flags = ("--trials", trials, "--sync-patch", "--new")
    with (
        command(folder / "timing.toml", folder / "class", *flags) as class_,
        full_screen_page(screen, class_.join) as page,
    ):
        waits = play(screen, None, trials, rng)
        name = page.text_content("#name")
        rows = until(lambda: len(rows := class_.rows(name)) == trials and rows)
    return errors_of(waits, rts_of(rows))


def lone_file(screen, folder, trials, rng):
    (folder / "timing.toml").write_text(PROTOCOL)
    index = published(folder / "timing.toml", folder, {"trials": trials}, sync_patch=True)
    with full_screen_page(screen, index.as_uri()) as page:
        waits = play(screen, None, trials, rng)
        code = until(lambda: page.input_value("#code"))
    (session,) = collected(folder / "collected", code).sessions
    return errors_of(waits, rts_of(rows_of(session)))


def on_jatos(screen, folder, trials, rng):
    (folder / "timing.toml").write_text(f"trials = {trials}\n{PROTOCOL}")
    archive = archived(folder / "timing.toml", folder, sync_patch=True)
    with jatos_with(archive) as server, full_screen_page(screen, server.link()) as page:
        waits = play(screen, None, trials, rng)
        page.wait_for_selector("section#sent")
        (session,) = collected(folder / "collected", server.text_of()).sessions
    return errors_of(waits, rts_of(rows_of(session)))


def rts_of(rows):
    return [float(row["rt_ms"]) if row["rt_ms"] else None for row in rows]


def jspsych(screen, folder, trials, rng):
    (folder / "jspsych.html").write_text(JSPSYCH.replace("TRIALS", str(trials)))
    with full_screen_page(screen, (folder / "jspsych.html").as_uri()) as page:
        waits = play(screen, None, trials, rng)
        return errors_of(waits, until(lambda: page.evaluate("window.logged")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=60, help="for each page")
    trials, rng = parser.parse_args().trials // ROUNDS, Random(1)
    loops = {
        "strooplab in Chromium": ours,
        "a published page": lone_file,
        "a page that sends to JATOS": on_jatos,
        "jsPsych 8 in Chromium": jspsych,
    }
    results = dict.fromkeys(loops, Errors())
    with tempfile.TemporaryDirectory() as folder, private_screen() as screen:
        install = ["npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix"]
        subprocess.run([*install, folder, *PACKAGES], check=True)
        for _ in range(ROUNDS):
            for name, loop in loops.items():
                results[name] += loop(screen, Path(folder), trials, rng)
    print(table(results))


if __name__ == "__main__":
    main()
