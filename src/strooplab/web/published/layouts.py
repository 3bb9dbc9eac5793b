"""All of a page's scenes, laid out for one kind of screen."""

from dataclasses import dataclass, field, replace
from functools import cache

from strooplab.experiments.design.plan import Block, Plan
from strooplab.experiments.session import questions
from strooplab.experiments.session.block_screens import block_screen, feedback_kind
from strooplab.experiments.session.intake import consent_pages
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.screens import correction, page
from strooplab.web.common.batch_scenes import (
    ScreenKind,
    batch_settings,
    block_context,
    browser_context,
    instructions,
    trial_json,
    verdicts,
)
from strooplab.web.common.scenes import Json, SceneBook
from strooplab.web.common.step_scenes import question_json, step_json
from strooplab.web.published.deals import Deal, Deals, Display

# By the names that page/course.js makes of a view's screenKind().
SCREEN_KINDS = {
    (f"{shape}-touch" if touch else shape): ScreenKind(
        shape == "portrait", touch, shape == "sideways"
    )
    for shape in ("landscape", "portrait", "sideways")
    for touch in (False, True)
}


def layout(deals: Deals, screen_kind: ScreenKind, *, welcome: str) -> Json:
    """A scene is given by its place in `book`. `displays` and `deals` are in the deals' order.

    `welcome` names the first screen's text, which says what becomes of the answers.
    """
    protocol, scenes = deals.study.protocol, _Scenes(screen_kind)
    context, book = browser_context(protocol, screen_kind), scenes.book
    prompts = [questions.prompt_of(context, question) for question in protocol.questions]
    title = context.say("published.welcome")
    text = context.say(welcome)
    return {
        "welcome": book.add(page(context, "welcome", title, text)),
        "blank": book.add(context.scene("panel")),
        "consent": list(map(book.add, consent_pages(context, protocol))),
        "questions": [question_json(context, prompt, book) for prompt in prompts],
        "steps": [step_json(context, step, book) for step in protocol.steps],
        "colour_notice": book.add(questions.colour_notice(context)),
        "deals": [scenes.deal(deal, context) for deal in deals.deals],
        "displays": list(map(scenes.display, deals.displays)),
        "book": book.json(),
    }


@dataclass
class _Scenes:
    screen_kind: ScreenKind
    book: SceneBook = field(default_factory=SceneBook)
    _contexts: dict[tuple[int, int, str], DisplayContext] = field(default_factory=dict)

    def _context(self, plan: Plan, block: Block) -> DisplayContext:
        key = (id(block.task), plan.mapping, block.phase)
        if key not in self._contexts:
            self._contexts[key] = block_context(plan, block, self.screen_kind)
        return self._contexts[key]

    def deal(self, deal: Deal, context: DisplayContext) -> Json:
        plan = deal.plan
        checked = (
            questions.colour_screens(context, plan) if plan.study.protocol.colour_check else []
        )
        return {
            "colour_check": list(map(self.book.add, checked)),
            "blocks": [self._block(plan, block) for block in deal.blocks],
        }

    def _block(self, plan: Plan, block: Block) -> Json:
        context, book = self._context(plan, block), self.book
        retaken = replace(block, is_retaken=True)
        return {
            "instructions": list(map(book.add, instructions(block.task, context))),
            "opening": book.add(block_screen(plan, block, context)),
            **({"again": book.add(block_screen(plan, retaken, context))} if block.seconds else {}),
            **batch_settings(block, context, book),
        }

    def display(self, display: Display) -> Json:
        block, context = display.block, self._context(display.plan, display.block)
        about = trial_json(block, display.trial, context, self.book)
        for name in ("key", "gap_ms", "fixation_ms"):
            del about[name]
        about.pop("interval_ms", None)
        if feedback_kind(block, False) == "correction":
            about["corrections"] = self._corrections(display, context, about["feedback"])
        return about

    def _corrections(self, display: Display, context: DisplayContext, feedback: Json) -> Json:
        """The correction screens, by answer and then by call."""
        game, stimulus = display.block.task.game, display.trial.stimulus

        @cache
        def place(answer: str, error: str) -> int:
            return self.book.add(correction(game, stimulus, context, answer, error))

        judged = verdicts(game, stimulus)
        return {
            answer: [
                place(answer, judged[answer][called].error) if kind == "correction" else None
                for called, kind in enumerate(kinds[: 1 + game.takes_calls])
            ]
            for answer, kinds in feedback.items()
        }
