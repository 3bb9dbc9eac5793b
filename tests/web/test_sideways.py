"""Every screen of a pupil's page and a game's page can be read on a phone held sideways."""

from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import pytest

from strooplab.experiments.design.display_contexts import task_context
from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session import questions
from strooplab.experiments.session.block_screens import block_screen
from strooplab.experiments.session.intake import consent_pages
from strooplab.rules.chips import Move
from strooplab.stimuli.headline_difference import HeadlineDifference, ScaleVerdict
from strooplab.stimuli.headline_result import HeadlineResult
from strooplab.stimuli.language import languages
from strooplab.stimuli.raster import Viewport
from strooplab.stimuli.scene import Text
from strooplab.stimuli.screens import correction, instruction
from strooplab.stimuli.table import phone
from strooplab.stimuli.table.player import Player
from strooplab.stimuli.trial_scenes import trial_scenes
from strooplab.store.settings.protocol import QUESTIONS
from strooplab.web.classroom.closing import ClassNews, closing_pages
from strooplab.web.classroom.reveal.class_result import ClassResult
from strooplab.web.classroom.trial_batches import welcome
from strooplab.web.common.batch_scenes import ScreenKind, browser_context, paused
from support.table import setup_of
from support.variants import TEN

SMALLEST, LEAST_PX, FINGER_PX = (667, 320), 14, 40
FULL = {"hand": "full"}
TASKS = [
    *((variant, {}, {}) for variant in (*TEN, "simple-rt")),
    *((variant, FULL, {}) for variant in ("meschugge-1988", "meschugge-2009", "meschugge-junior")),
    ("stroop", {}, {"legend": "words", "neutral": "words"}),
    ("confusion", {}, {"legend": "words"}),
]


def faults(scene, font):
    """Text that is too small, cut off or on top of other text, and targets too small to hit."""
    scale = Viewport.fitting(scene, *SMALLEST).scale
    boxes = {}
    for text in (shape for shape in scene.shapes if isinstance(shape, Text)):
        half = font.width(text.text, text.size, text.bold) / 2
        box = boxes[text] = (text.x - half, text.x + half, text.y - 0.75 * text.size, text.y)
        if text.size * scale < LEAST_PX:
            yield f"{scene.name}: '{text.text}' has {text.size * scale:.1f} px"
        if min(box) < 0 or box[1] > scene.width or box[3] > scene.height:
            yield f"{scene.name}: '{text.text}' is cut off"
    for (one, a), (other, b) in combinations(boxes.items(), 2):
        if a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]:
            yield f"{scene.name}: '{one.text}' lies on '{other.text}'"
    for target in scene.targets:
        if min(target.width, target.height) * scale < FINGER_PX:
            yield f"{scene.name}: the target '{target.answer}' is too small"


def assert_readable(scenes, context):
    assert sorted({fault for scene in scenes for fault in faults(scene, context.font)}) == []


def setting(variant, settings, language, **keys):
    keys = {"trials": 24, "practice": 8, "block_size": 12, "language": language, **keys}
    plan = make_plan(load_study(variant, keys, settings), 1)
    context = browser_context(plan.study.protocol, ScreenKind(touch=True, sideways=True))
    return plan, task_context(context, plan, plan.tasks[0])


def task_scenes(plan, context):
    (task,) = plan.tasks
    game = task.game
    yield from instruction_pages(task, context)
    block = plan.next_block([])
    stimuli = [trial.stimulus for each in plan.blocks(0, "test") for trial in each]
    for stimulus in {(game.condition(s), s.rule): s for s in stimuli}.values():
        trial = trial_scenes(game, stimulus, context)
        yield from (trial.before, trial.stimulus)
        wrong = {game.judge(stimulus, a, False).error: a for a in ("", *game.offered(stimulus))}
        if game.takes_calls:
            wrong["false-call"] = ""
        yield from (correction(game, stimulus, context, a, e) for e, a in wrong.items() if e)
    while block:
        yield from (block_screen(plan, block, context, done) for done in (0, 1))
        block = plan.next_block([True] * (block.start + len(block.trials)))
    yield from closings(plan, context)


def closings(plan, context):
    (task,) = plan.tasks
    name, about = task.variant.name, {"description": task.game.describe(), "condition_rt_ms": {}}
    about |= {"participants": 30, "accuracy": 1.0, "mean_rt_ms": 1234.0}
    measure = {"stroop": "stroop_effect", "simple": "mean_rt"}.get(task.game.name, "interference")
    headline = HeadlineResult(
        variant=name, measure=measure, ms=-123.0, ci95_ms=(-1234.0, 988.0), **about
    )
    recording = SimpleNamespace(plan=plan)
    runs = [SimpleNamespace(name="Fox", dropped=False, variants=[name], recording=recording)]
    title = context.language.title(task.variant.title)
    for own, revealed in ((headline, True), (headline, False), (replace(headline, ms=None), False)):
        result = ClassResult((), {name: headline}, {name: {"Fox": own}})
        yield from closing_pages(context, runs, ClassNews(result, revealed, {name: title}, ""))
    longer = context.language.say(
        "lesson.again", task=f"{title}, {context.say('words_in.nl')}", number=2
    )
    verdicts = (ScaleVerdict("ms", -1, 0.012), ScaleVerdict("proportion", 0, 0.123))
    about = {"values": ({}, {}), "ms": -123.0, "ci95_ms": headline.ci95_ms, "verdicts": verdicts}
    difference = HeadlineDifference(
        first=name, second="other", measure=measure, paired=True, corrected=False, **about
    )
    result = ClassResult((), {name: headline}, {name: {"Fox": headline}}, (difference,))
    for revealed, next_task in ((True, ""), (False, longer)):
        news = ClassNews(result, revealed, {name: title, "other": longer}, next_task)
        yield from closing_pages(context, runs, news)


def intake_scenes(plan, context):
    longest = max(context.say("classroom.animals").split(), key=len)
    yield from (
        welcome(context, f"{longest}-8888"),
        paused(context),
        questions.colour_notice(context),
    )
    consent = {"consent": "We store your answers and how long they took. " * 60}
    yield from consent_pages(context, plan.study.protocol.model_copy(update=consent))
    yield next(questions.colour_check(context, plan))
    yield from (
        next(questions.ask(context, questions.prompt_of(context, each)))
        for each in plan.study.protocol.questions
    )
    (task,) = plan.tasks
    yield from instruction(task.game, context, "Own", "A researcher's own words. " * 80, None, "")


def game_scenes(variant, language):
    table = setup_of(variant, protocol={"language": language}, names=["Bartholomew"]).table()
    match, context = table.match, phone.phone_contexts(table.context)[1]
    name = max(context.say("phones.names").split(), key=len)
    players = [Player(name, "touch"), *table.players[:-1]]
    scenes = [
        phone.notice(context, each, players[0]) for each in ("seated", "full", "elsewhere", "left")
    ]
    match = replace(match, stimuli=match.stimuli[:5])
    for number, stimulus in enumerate(match.stimuli):
        scenes += phone.round_scenes(match.game, stimulus, players[0], context).values()
        answers = [*match.game.expected(stimulus)[:1], *match.game.offered(stimulus)[number:], ""]
        calls = match.game.takes_calls and number % 2 == 0
        moves = [Move(a, 1000.0 + 999 * i if a else None, calls) for i, a in enumerate(answers)]
        match = match.played(moves[: len(players)])
        scenes += [phone.result(match, players, player, context) for player in players]
    return scenes, context


@pytest.mark.parametrize("language", languages())
def test_every_task(language):
    for variant, settings, keys in TASKS:
        plan, context = setting(variant, settings, language, **keys)
        assert_readable(task_scenes(plan, context), context)


@pytest.mark.parametrize("language", languages())
def test_all_that_comes_before_the_tasks(language):
    own = {
        "name": "own",
        "text": "Which?",
        "choices": [f"A rather long choice, {i}" for i in range(9)],
    }
    plan, context = setting("stroop", {}, language, questions=[*QUESTIONS, own])
    assert_readable(intake_scenes(plan, context), context)


@pytest.mark.parametrize("language", languages())
def test_every_game(language):
    for variant in (name for name in TEN if not name.startswith("stroop")):
        assert_readable(*game_scenes(variant, language))


def test_meschugges_hand_fills_the_width():
    scenes, _ = game_scenes("meschugge-2009", "en")
    scene = next(scene for scene in scenes if scene.is_stimulus)
    edges = [t.x + side * t.width / 2 for t in scene.targets for side in (-1, 1)]
    assert len(scene.targets) == 12
    assert (max(edges) - min(edges)) * Viewport.fitting(scene, *SMALLEST).scale > 600


def test_the_layout_of_a_laptop_would_not_do():
    plan, context = setting("stroop", {}, "en")
    (scene,) = instruction_pages(plan.tasks[0], replace(context, sideways=False))
    assert any(" px" in fault for fault in faults(scene, context.font))
