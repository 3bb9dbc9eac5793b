"""What browsers can do with a study, and how long it is by default in a class."""

from dataclasses import replace

from strooplab.errors import failure
from strooplab.experiments.design.plan import check_dealing
from strooplab.experiments.design.study import Study
from strooplab.text.messages import Text, message

# About two minutes of Stroop, which leaves three to join, read and look at the result.
SHORT = {"trials": 48, "practice": 8}


def shortening(study: Study) -> dict[str, int]:
    """The protocol keys that make a bare variant fit a lesson. A protocol keeps its own length."""
    task, *others = study.tasks
    if others or study.name != task.variant.name or study.protocol.model_fields_set - {"part"}:
        return {}
    timed = {"trials": task.design.time_limit_s, "practice": task.design.practice_s}
    given = {*task.design.model_fields_set, *filter(timed.get, timed)}
    return {key: n for key, n in SHORT.items() if key not in given}


def for_browsers(study: Study, *, in_class: bool = True) -> tuple[Study, list[Text]]:
    """The study as a class or a published page runs it, and a warning for each thing left out."""
    protocol = study.protocol
    who = message("browser.pupil" if in_class else "browser.participant")
    impossible = {
        "browser.no_markers": protocol.markers.lsl or protocol.markers.serial,
        "browser.no_named_groups": in_class and protocol.assign == "named",
        "browser.no_voice": protocol.voice,
        "browser.no_scanner": protocol.scanner,
    }
    for key in filter(impossible.get, impossible):
        raise failure(key, who=who)
    check_dealing(study)  # an impossible design must fail now, not when the first pupil joins
    designs = [task.design for task in study.tasks]
    warnings = {
        "browser.no_screen": protocol.screen,
        "browser.any_screen": in_class and protocol.min_screen_px,
        "browser.keyboard_only": any(design.input == "keyboard" for design in designs),
        "browser.legend_stays": any(
            design.legend in ("practice", "none") and design.input == "any" for design in designs
        ),
    }
    if protocol.screen is not None:
        study = replace(study, protocol=protocol.model_copy(update={"screen": None}))
    return study, [*study.warnings, *(message(key, who=who) for key in warnings if warnings[key])]
