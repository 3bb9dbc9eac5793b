"""The browser paints what the window paints, and reads presses as the window does."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageFilter
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Route

from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.stimuli.font import load_font
from strooplab.stimuli.raster import render
from strooplab.stimuli.trial_scenes import trial_scenes
from strooplab.web.common.addresses import own_origin
from strooplab.web.common.files import shared_routes
from strooplab.web.common.guards import guarded
from strooplab.web.common.scenes import SceneBook, scene_json
from strooplab.web.common.serving import listen, serving
from support.browser import press_target

PAGE = """<!doctype html><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="/web/stage.css"><div class="stage"></div>"""
START = """async (options) => {
  await (await import("/web/painter.js")).fontsReady();
  const { Stage } = await import("/web/stage.js");
  window.stage = new Stage(document.querySelector(".stage"), options);
}"""


@pytest.fixture(scope="module")
def origin():
    app = Starlette(routes=[Route("/", lambda _: HTMLResponse(PAGE)), *shared_routes(load_font())])
    listener = listen("127.0.0.1", [0])
    with serving(guarded(app), listener):
        yield own_origin(listener)


def scenes_of(variant, **shape):
    plan = make_plan(load_study(variant), 1)
    task = plan.tasks[0]
    context = replace(task_context(base_context(plan.study.protocol), plan, task), **shape)
    trial = trial_scenes(task.game, plan.blocks(0, "test")[0][0].stimulus, context)
    return trial, instruction_pages(task, context)[-1]


def shown(page, scene):
    book = SceneBook()
    book.add(scene)
    script = "async (b) => stage.show((await import('/web/scene.js')).openBook(b)[0])"
    page.evaluate(script, json.loads(json.dumps(book.json())))
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def differing(one, other):
    """The share of pixels that differ by more than two ways of smoothing an edge would."""
    soft = [np.asarray(i.filter(ImageFilter.GaussianBlur(2)), int) for i in (one, other)]
    return (abs(soft[0] - soft[1]).max(axis=2) > 60).mean()


def test_the_canvas_matches_the_windows_raster(devices, origin):
    page = devices.laptop(origin)
    page.evaluate(START, {})
    for variant in ("stroop", "confusion-pro", "meschugge-1988"):
        trial, instruction = scenes_of(variant)
        for scene in (instruction, trial.stimulus):
            painted = shown(page, scene)
            assert differing(painted, render(scene, *painted.size, load_font())) < 0.002
        assert differing(painted, render(trial.before, *painted.size, load_font())) > 0.002


def test_the_sync_patch_is_white_for_the_stimulus_alone(devices, origin):
    page = devices.phone(origin)
    page.evaluate(START, {"syncPatch": True})
    trial, _ = scenes_of("stroop", portrait=True, touch=True)
    corners = [shown(page, s).getpixel((40, 40)) for s in (trial.before, trial.stimulus, trial.gap)]
    assert corners == [(0, 0, 0), (255, 255, 255), (0, 0, 0)]


def test_each_target_answers_to_its_touch_and_to_its_key_in_any_case(devices, origin):
    page = devices.phone(origin)
    page.evaluate(START, {})
    scene = scene_json(scenes_of("confusion", portrait=True, touch=True)[0].stimulus)
    for target in scene["targets"]:
        for press in ("touch", f"Shift+Key{target['key'].upper()}"):
            page.evaluate(
                "async s => { await stage.show(s); window.chosen = stage.choose(s) }", scene
            )
            page.evaluate(
                "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
            )
            if press == "touch":
                press_target(page, scene, target)
            else:
                page.keyboard.press(press)
            assert page.evaluate("chosen") == target["answer"]
