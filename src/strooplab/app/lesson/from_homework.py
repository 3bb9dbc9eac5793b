"""A class whose tasks are those of a published page, or of the results that came from one."""

from pathlib import Path

from strooplab.errors import failure
from strooplab.experiments.design.study import restored
from strooplab.store.record import DAILY
from strooplab.store.sessions import Store
from strooplab.web.classroom.lesson import Lesson, open_lesson
from strooplab.web.classroom.programme import MOST_TASKS


def page_lesson(place: Path, out: Path | None, *, new: bool) -> Lesson:
    """`place` is the page, or its folder."""
    # Imported late, since the publisher's libraries would slow the start of every other class.
    from strooplab.web.published.page_files import studies_in

    pages = list(studies_in([place]))
    if len(pages) != 1 or pages[0].get("diary"):
        raise failure("published.no_page", place=place)
    return open_lesson(restored(pages[0]["stored"], str(place)), None, out, new=new)


def homework_lesson(folder: Path) -> Lesson | None:
    """With a task for each study that was handed in to the folder, if any, the earliest first."""
    sessions = sorted(Store(folder).sessions(), key=lambda each: each.record.began)
    designs = {
        each.record.study: each.recorded.design
        for each in sessions
        if each.counts and each.record.handed_in and each.record.study != DAILY
    }
    if not designs:
        return None
    first, *later = (restored(own, str(folder)) for own in list(designs.values())[:MOST_TASKS])
    lesson = open_lesson(first, None, folder, new=True)
    for study in later:
        lesson.begin_task(study, planned=False)
    return lesson
