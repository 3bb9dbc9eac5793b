"""What the teacher can begin next, from the projector."""

from strooplab.errors import failure
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.variants import load_variant, variant_names
from strooplab.stimuli.language import Language, languages
from strooplab.stimuli.task_titles import words_in
from strooplab.web.classroom import programme
from strooplab.web.classroom.lesson import Lesson
from strooplab.web.common.scenes import Json


def choices(lesson: Lesson, language: Language) -> list[Json]:
    """Each has a `kind`, a `label`, and the `choice` that `begin` takes."""
    current, offered = lesson.studies[-1], []
    number = len(lesson.studies)
    if lesson.still_planned:
        offered.append(("planned", _title(lesson.still_planned[0], number + 1, language)))
    # What is planned keeps its room.
    if len(lesson.studies) + len(lesson.still_planned) < programme.MOST_TASKS:
        offered.append(("same", _title(current, number, language)))
        own = {task.design.word_language or language.code for task in current.tasks}
        others = [code for code in languages() if programme.has_words(current) and {code} != own]
        offered += [(f"words:{code}", words_in(language, code)) for code in others]
        offered += [
            (f"variant:{name}", language.title(load_variant(name).title))
            for name in variant_names()
        ]
    return [
        {"kind": choice.partition(":")[0], "choice": choice, "label": label}
        for choice, label in offered
    ]


def begin(lesson: Lesson, language: Language, choice: str) -> None:
    if choice not in {each["choice"] for each in choices(lesson, language)}:
        raise failure("classroom.not_on_offer")
    kind, _, name = choice.partition(":")
    study = lesson.studies[-1]
    if kind == "planned":
        study = lesson.still_planned[0]
    elif kind == "words":
        study = programme.with_words(study, name)
    elif kind == "variant":
        study = programme.picked_variant(name, lesson.study, lesson.state.length)
    lesson.begin_task(study, planned=kind == "planned")


def _title(study: Study, number: int, language: Language) -> str:
    return programme.title_before_reveal(
        study, number, programme.titles([study], language), language
    )
