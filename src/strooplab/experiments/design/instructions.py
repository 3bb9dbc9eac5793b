"""A task's pages of instructions, each with its pictured example."""

from collections.abc import Iterator

from strooplab.errors import failure, nearest
from strooplab.experiments.design.task import Task
from strooplab.experiments.design.variants import Example, Instruction
from strooplab.rules.base import Card, Game, Stimulus
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import instruction


def instruction_pages(task: Task, context: DisplayContext) -> list[Scene]:
    pages = [page for page in task.variant.instructions if _applies(page, task)]
    heading = context.language.title(task.variant.title)
    contents = [
        (heading, _text(p, context), _example(p.example, task) if p.example else None)
        for p in pages
    ]
    if points := task.design.points:
        signed = {name: f"{n:+d}".replace("-", "−") for name, n in vars(points).items()}
        contents.append((heading, context.say("clock.points", **signed), None))
    if special := [context.say(f"special.{name}") for name in _special(task, context)]:
        contents.append((context.say("special.title"), "\n\n".join(special), None))
    return [
        scene
        for number, (title, text, example) in enumerate(contents, 1)
        for scene in instruction(
            task.game,
            context,
            title,
            text,
            example,
            f"{number}/{len(contents)}" if len(contents) > 1 else "",
        )
    ]


def _special(task: Task, context: DisplayContext) -> Iterator[str]:
    """The names of the texts that tell of an unusual legend, timing or input device."""
    design, usual = task.design, task.game.cells()[0].stimulus
    if design.legend in ("practice", "none") and not (context.touch or usual.hand):
        yield f"legend_{design.legend if design.practice else 'none'}"
    soas = {soa_ms for soa_ms, _ in task.times}
    if max(soas) > 0:
        yield "word_first"
    if min(soas) < 0:
        yield "colour_first"
    # RT runs from the feature to be answered, so waiting for the other would count as slowness.
    if max(soas) > 0 if usual.rule == "word" else min(soas) < 0:
        yield "at_once"
    if any(exposure_ms for _, exposure_ms in task.times):
        yield "brief"
    if context.input != "any":
        yield context.input


def _applies(page: Instruction, task: Task) -> bool:
    settings = task.design.settings
    for key in page.when.keys() - settings.keys():
        raise failure("design.instructions.unknown_setting", nearest(key, settings), setting=key)
    return all(
        settings[key] in wanted if isinstance(wanted, list) else settings[key] == wanted
        for key, wanted in page.when.items()
    )


def _text(page: Instruction, context: DisplayContext) -> str:
    if isinstance(page.text, dict):
        if context.language.code not in page.text:
            raise failure("design.instructions.no_language", code=context.language.code)
        return page.text[context.language.code]
    name = f"instructions.{page.say}"
    if not page.text and name not in context.language.texts:
        ready = [
            n.partition(".")[2] for n in context.language.texts if n.startswith("instructions.")
        ]
        advice, code = nearest(page.say, ready), context.language.code
        raise failure("design.instructions.no_text", advice, code=code, name=page.say)
    return page.text or context.say(name)


def _example(example: Example, task: Task) -> Stimulus:
    """With items, one of the task's own: the printed example may be of a kind that never comes."""
    usual = _stimulus(example, task.game)
    items = [cell.stimulus for cell in task.items("practice")]
    return max(items, key=lambda s: (s.word != s.colour, bool(s.ignored)), default=usual)


def _stimulus(example: Example, game: Game) -> Stimulus:
    """The example in the game's own colours, which replace the printed ones in order."""
    cells = game.cells()
    usual = cells[0].stimulus
    printed = dict(zip(type(game).colours, game.colours, strict=False))

    def own(colour: str) -> str:
        if colour and colour not in printed and colour not in game.colours:
            raise failure("design.instructions.unknown_colour", colour=colour)
        return printed.get(colour, colour)

    hand = tuple(Card(*map(own, Card.parse(card))) for card in example.hand.split("|") if card)
    stimulus = Stimulus(
        own(example.word),
        own(example.colour),
        example.rule or usual.rule,
        own(example.die_colour),
        example.circle if example.die_colour else None,
        example.action,
        own(example.action_colour),
        hand if len(hand) == len(usual.hand) else usual.hand,
    )
    if not any(_parts_shown(cell.stimulus) == _parts_shown(stimulus) for cell in cells):
        written = example.model_dump(exclude_defaults=True)
        raise failure("design.instructions.impossible", example=written)
    return game.laid_out(stimulus)


def _parts_shown(stimulus: Stimulus) -> tuple[bool, ...]:
    parts = (stimulus.relevant, stimulus.ignored, stimulus.die_colour, stimulus.action)
    return tuple(map(bool, parts))
