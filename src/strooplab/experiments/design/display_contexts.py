"""A protocol's display contexts, and the checks that its colours and letters can be drawn."""

import math
from dataclasses import replace

from strooplab.errors import failure, nearest
from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.design.plan import Plan
from strooplab.experiments.design.spoken_answers import spoken_context
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.stimuli.backgrounds import stands_out
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.font import load_font
from strooplab.stimuli.language import load_language, overlaid, reworded
from strooplab.stimuli.palette import load_palette
from strooplab.stimuli.scene import Text
from strooplab.store.settings.protocol import Protocol, Screen
from strooplab.text.messages import message


def base_context(protocol: Protocol) -> DisplayContext:
    """The display context of the screens before and after the tasks, such as the consent."""
    language = load_language(protocol.language)
    if protocol.wording == "adults":
        language = overlaid(language, "adult_")
    return DisplayContext(
        language=reworded(language, protocol.words, protocol.texts),
        background=protocol.background,
        palette={**load_palette(protocol.palette), **protocol.colours},
        font=load_font(protocol.font),
    )


def task_context(
    base: DisplayContext, plan: Plan, task: Task, phase: str = "practice"
) -> DisplayContext:
    design, protocol, fillers = task.design, plan.study.protocol, base.fillers
    printed = None
    if design.word_language not in ("", protocol.language):
        # A colour that no language file knows can only have the protocol's word.
        other = load_language(design.word_language)
        new = {c: word for c, word in protocol.words.items() if f"words.{c}" not in other.texts}
        printed = reworded(other, new, {})
    if design.neutral == "words":
        usual = (printed or base.language).say("fillers.unrelated")
        fillers = protocol.unrelated_words or tuple(usual.split())
    context = replace(
        base,
        keys=() if design.input == "pointer" else design.keys,
        mapping=plan.mapping,
        word_legend=design.legend == "words",
        legend_in_trials=design.legend not in ("none", "practice") or design.legend == phase,
        input=design.input,
        printed=printed,
        fillers=task.longest_texts or fillers,
    )
    if context.touch and design.input == "keyboard":
        context = replace(context, touch=False)
    elif context.touch:  # on a touch screen the legend is what one answers with
        context = replace(context, legend_in_trials=True)
    return spoken_context(task.game, context, protocol)


def table_context(study: Study) -> DisplayContext:
    """The context of a game. Its texts tell the players to call and act as the rule book does."""
    protocol, (task,) = study.protocol, study.tasks
    base = base_context(protocol)
    if not protocol.voice:  # spoken answers have texts of their own
        texts = {**overlaid(base.language, "table_").texts, **protocol.texts}
        base = replace(base, language=replace(base.language, texts=texts))
    # The context for spoken answers has blanked some keys, but the table needs them all.
    return replace(task_context(base, Plan(study, 0), task), keys=task.design.keys)


def letter_height_px(screen: Screen, screen_width_px: int) -> float:
    cm = 2 * screen.viewing_distance_cm * math.tan(math.radians(screen.letter_height_deg) / 2)
    return cm * screen_width_px / screen.width_cm


def check_drawable(study: Study) -> None:
    """Refuse a study with a colour that cannot be drawn or a letter that would show as a box."""
    context = base_context(study.protocol)
    _check_colours(study, context)
    _check_letters(study, context)


def _check_colours(study: Study, context: DisplayContext) -> None:
    protocol = study.protocol
    used = list(dict.fromkeys(colour for task in study.tasks for colour in task.game.colours))
    for colour in used:
        if colour not in context.palette or colour == "grey":
            known = [name for name in context.palette if name != "grey"]
            advice = nearest(colour, known), message("design.colours.add_new")
            raise failure("design.colours.unknown", *advice, colour=colour)
        if f"words.{colour}" not in context.language.texts:
            raise failure("design.colours.no_word", colour=colour)
        if not stands_out(context.ink(colour), context.background):
            raise failure("design.colours.invisible", colour=colour)
    for word in protocol.unrelated_words:
        if word.casefold() in {context.word(colour).casefold() for colour in used}:
            raise failure("design.colours.related_word", word=word)
    ready = load_palette(protocol.palette)
    for colour in {*protocol.colours, *protocol.words} - {*used, *ready}:
        advice = nearest(colour, used), message("design.colours.use_it")
        raise failure("design.colours.unused", *advice, colour=colour)
    for what, values in (("ink", map(context.ink, used)), ("word", map(context.word, used))):
        if len({value.casefold() for value in values}) < len(used):
            raise failure(f"design.colours.same_{what}", colours=", ".join(used))


def all_text(study: Study) -> str:
    """Everything that a participant may be shown."""
    protocol, context = study.protocol, base_context(study.protocol)
    texts = [*context.language.texts.values(), protocol.consent, *protocol.unrelated_words]
    texts += [text for q in protocol.questions for text in (q.text, *q.choices)]
    for step in protocol.steps:
        texts += [step.title, step.text, *(t for q in step.questions for t in (q.text, *q.choices))]
    texts += [row.text for rows in protocol.item_tables.values() for row in rows]
    for task in study.tasks:
        own = task_context(context, Plan(study, 0), task)
        texts += map(own.printed_word, task.game.colours)
        pages = instruction_pages(task, own)
        texts += [shape.text for page in pages for shape in page.shapes if isinstance(shape, Text)]
    return "".join(texts)


def _check_letters(study: Study, context: DisplayContext) -> None:
    if missing := context.font.missing(all_text(study)):
        letters = ", ".join(f"{char} (U+{ord(char):04X})" for char in missing[:8])
        font = context.font.regular.name
        raise failure("design.colours.no_letters", font=font, letters=letters)
