import re
from dataclasses import replace
from itertools import combinations

import pytest

from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.stimuli.font import load_font
from strooplab.stimuli.language import languages, load_language
from strooplab.stimuli.pieces import symbol
from strooplab.stimuli.raster import Viewport, render
from strooplab.stimuli.scene import Box, Text
from strooplab.stimuli.screens import correction
from strooplab.stimuli.trial_scenes import trial_scenes
from support.variants import TEN

LANGUAGES = ["de", "en", "es", "fr", "nl"]


def setting(variant, settings=None, **keys):
    plan = make_plan(load_study(variant, {"trials": 12, "practice": 0, **keys}, settings), 1)
    task = plan.tasks[0]
    stimuli = [trial.stimulus for trial in plan.blocks(0, "test")[0]]
    return task, task_context(base_context(plan.study.protocol), plan, task), stimuli


def texts(scene):
    return [shape.text for shape in scene.shapes if isinstance(shape, Text)]


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_language_has_every_text_and_every_letter(code):
    def slots(language):
        return {key: set(re.findall(r"{(\w+)", text)) for key, text in language.texts.items()}

    assert languages() == LANGUAGES
    own, english = slots(load_language(code)), slots(load_language("en"))
    assert {k for k in own.keys() ^ english.keys() if not k.startswith("adult_")} == set()
    assert own == {key: english[key.removeprefix("adult_")] for key in own}
    assert load_font().missing("".join(load_language(code).texts.values())) == []


@pytest.mark.parametrize("variant", TEN)
@pytest.mark.parametrize("portrait", [False, True])
def test_everything_fits_the_screen_in_every_language(variant, portrait):
    task, english, stimuli = setting(variant)
    for code in LANGUAGES:
        context = replace(english, language=load_language(code), portrait=portrait, touch=portrait)
        pages = instruction_pages(task, context)
        assert pages
        trial = trial_scenes(task.game, stimuli[0], context)
        wrong = correction(task.game, stimuli[0], context, "", "too-late")
        for scene in (*pages, trial.before, trial.stimulus, wrong):
            for shape in scene.shapes:
                width = shape.width if isinstance(shape, Box) else 0
                if isinstance(shape, Text):
                    width = context.font.width(shape.text, shape.size, shape.bold)
                assert width / 2 <= shape.x <= scene.width - width / 2, (code, shape)
                assert 0 < shape.y < scene.height


@pytest.mark.parametrize(
    ("variant", "settings"), [*((v, {}) for v in TEN), ("meschugge-1988", {"hand": "full"})]
)
def test_each_answer_has_a_target_of_its_own(variant, settings):
    task, context, stimuli = setting(variant, settings)
    for stimulus in stimuli:
        scene = trial_scenes(task.game, stimulus, context).stimulus
        answers = [target.answer for target in scene.targets if target.answer != "call"]
        assert answers == list(task.game.offered(stimulus))
        for a, b in combinations(scene.targets, 2):
            assert (
                abs(a.x - b.x) * 2 >= a.width + b.width or abs(a.y - b.y) * 2 >= a.height + b.height
            )


@pytest.mark.parametrize("size", [(320, 200), (1920, 1080), (700, 1100)])
def test_a_click_on_a_patch_of_colour_answers_that_colour_at_any_size(size):
    task, context, stimuli = setting("stroop")
    scene = trial_scenes(task.game, stimuli[0], context).stimulus
    image, view = render(scene, *size, context.font), Viewport.fitting(scene, *size)
    for target in scene.targets:
        pixel = view.pixel(target.x, target.y - 30)
        assert image.getpixel(pixel) == tuple(bytes.fromhex(context.ink(target.answer)[1:]))
        assert scene.answer_at(*view.unit(*pixel)) == target.answer


def test_the_word_is_shown_in_its_language_and_its_ink():
    task, context, stimuli = setting("stroop", language="de")
    german = {"red": "ROT", "blue": "BLAU", "yellow": "GELB", "green": "GRÜN", "": "XXXX"}
    for stimulus in stimuli:
        word = trial_scenes(task.game, stimulus, context).stimulus.shapes[-1]
        assert (word.text, word.fill) == (german[stimulus.word], context.palette[stimulus.colour])


def test_unrelated_words_and_word_labels_are_settings():
    task, context, stimuli = setting(
        "stroop", trials=40, neutral="words", legend="words", shares={"neutral": 1}
    )
    shown = [texts(trial_scenes(task.game, s, context).stimulus) for s in stimuli]
    assert {own[-1] for own in shown} == {"CUP", "SHIP", "WINDOW", "CHAIR"}
    assert shown[0][:-1] == ["RED", "D", "BLUE", "F", "YELLOW", "J", "GREEN", "K"]


def test_confusion_action_shows_the_players_own_actions():
    own = ["hop", "{sing}", "<b>nod</b>", "bâiller"]
    task, context, stimuli = setting("confusion-action", {"actions": own})
    assert set(own) < set(texts(trial_scenes(task.game, stimuli[0], context).stimulus))
    assert len({symbol(name, 100) for name in ("clap", "drum", "psst", "wow")}) == 4
