"""The tasks that a class or a published page is to run, as a command line names them."""

from collections.abc import Sequence
from dataclasses import replace

from strooplab.app.options.study_choice import StudyChoice
from strooplab.experiments.design.study import Study, load_study
from strooplab.web.classroom import programme
from strooplab.web.common.browser_limits import shortening


def load_tasks(targets: Sequence[str], choice: StudyChoice, *, short: bool) -> list[Study]:
    """A study for each, with the choice's changes. If `short`, a bare variant fits a lesson."""
    studies: list[Study] = []
    named = list(map(programme.split_words, targets))
    plain = [load_study(target) for target, _ in named]
    known = [{key for task in study.tasks for key in vars(task.game)} for study in plain]
    for (target, words), bare, own in zip(named, plain, known, strict=True):
        # A game setting is for the tasks that have it. One that none has is refused by the first.
        others = set().union(*known) - own
        settings = {k: v for k, v in choice.settings.items() if k not in others}
        keys = (shortening(bare) if short else {}) | choice.overrides()
        language = {"language": studies[0].protocol.language} if studies else {}
        study = replace(choice, target=target, settings=settings).load(**keys | language)
        studies.append(programme.with_words(study, words) if words else study)
        programme.check_fit(studies[0], studies[-1])
    return studies
