"""Make the manual's pictures, from the window's scenes and from the real pages in Chromium.

Usage: python docs/site/pictures.py
It drives the pages with the tests' helpers. Everyone in the pictures is simulated.
"""

import io
import re
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from strooplab.cli import main
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.stimuli.raster import render
from strooplab.stimuli.trial_scenes import trial_scenes
from support.browser import Devices, open_chromium
from support.classroom import Caller, command, like_people
from support.home import button, choose, go_to, opened_by, start_page
from support.screen import private_screen

OUT = ROOT / "docs" / "pictures"
WIDTH, HEIGHT, GAP = 640, 400, 12
PAGE = {"viewport": {"width": 1000, "height": 700}}


def tasks():
    picture = Image.new("RGBA", (3 * WIDTH + 2 * GAP, HEIGHT))
    for place, variant in enumerate(("stroop", "confusion", "meschugge-2009")):
        plan = make_plan(load_study(variant, {"shares": {"incongruent": 1}}), seed=2)
        task, stimulus = plan.tasks[0], plan.blocks(0, "test")[0][0].stimulus
        context = task_context(base_context(plan.study.protocol), plan, task)
        scene = trial_scenes(task.game, stimulus, context).stimulus
        picture.paste(render(scene, WIDTH, HEIGHT, context.font), (place * (WIDTH + GAP), 0))
    picture.save(OUT / "tasks.png", optimize=True)


def save(page, name, height=None):
    """The top of the page, in few colours, which keeps the repository small."""
    page.wait_for_timeout(1500)
    whole = Image.open(io.BytesIO(page.screenshot(full_page=bool(height)))).convert("RGB")
    top = whole.crop((0, 0, whole.width, min(height or whole.height, whole.height)))
    top.quantize(255, dither=Image.Dither.NONE).save(OUT / f"{name}.png", optimize=True)


def lesson(devices, folder):
    with command(["stroop", "stroop:fr"], folder / "class") as class_:
        projector, pupils = devices.laptop(class_.projector), [Caller(class_) for _ in range(24)]
        like_people(pupils[:17], 90)
        save(projector, "joining")
        like_people(pupils[17:], 90, seed=2)
        projector.click("#next")
        projector.click("[data-kind=planned] button")
        projector.locator("#task").get_by_text("French").wait_for()
        for pupil in pupils:
            pupil.go_on()
        like_people(pupils, 55, seed=3)
        class_.revealed()
        save(projector, "reveal")


def study(page, folder):
    example = (ROOT / "docs" / "researcher.md").read_text("utf-8")
    for name in ("items.csv", "study.toml"):
        block = re.search(rf"```{name.partition('.')[2]}\n(.*?)```", example, re.DOTALL)
        (folder / name).write_text(block[1], "utf-8")
    go_to(page, "Run a study")
    choose(page, "Choose files", folder / "study.toml", folder / "items.csv")
    button(page, "See the audit").click()
    page.get_by_text("A session has").wait_for()
    save(page, "study", 760)
    simulated, planted = folder / "simulated", ("--plant", "topic=food,group=hungry:25")
    size = ("--participants", "48", "--seed", "1")
    main(["simulate", str(folder / "study.toml"), *planted, *size, "--out", str(simulated)])
    main(["analyze", str(simulated), "--out", str(folder / "report")])
    report = page.context.new_page()
    report.goto((folder / "report" / "report.html").as_uri())
    save(report, "report", 900)


def diary(page, home):
    days = "simulate daily --days 45 --bad-days 3 --tag coffee=-25 --seed 2 --out"
    main([*days.split(), str(home.daily)])
    go_to(page, "Track")
    page.get_by_role("table").wait_for()
    save(page, "diary", 1070)
    page.get_by_role("button", name="history").click()
    save(opened_by(page, "Open the history"), "history", 830)


if __name__ == "__main__":
    tasks()
    with tempfile.TemporaryDirectory() as scratch, open_chromium() as browser:
        folder, devices = Path(scratch), Devices(browser)
        lesson(devices, folder)
        with private_screen() as screen, start_page(folder, screen) as home:
            page = devices.laptop(home.url, **PAGE)
            go_to(page, "Teach")
            save(page, "teach", 760)
            study(page, folder)
            diary(page, home)
