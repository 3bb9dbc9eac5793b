"""The actions of the page's frame: its texts, settings, shortcut, jobs, drops and Quit."""

from importlib.util import find_spec

from strooplab import __version__
from strooplab.experiments.design.variants import load_variant, variant_names
from strooplab.home import desktop, drops
from strooplab.home.actions import EmptyForm, Home, PageAction, ShortText
from strooplab.home.messages import Json, in_every_language, page_texts
from strooplab.home.own_folder import HomeSettings
from strooplab.lab.display import display_fault
from strooplab.stimuli.language import Language
from strooplab.store.diary.folder import daily_folder
from strooplab.web.common.guards import Upload


class LaneForm(Upload):
    lane: ShortText


class DropForm(Upload):
    """What is about to be copied, so that too much is refused before it is sent."""

    files: int = 0
    size: int = 0


def overview(home: Home, form: EmptyForm) -> Json:
    return {
        "version": __version__,
        "texts": in_every_language(lambda language: page_texts(language.code)),
        "titles": in_every_language(_titles),
        "settings": home.folder.settings().model_dump(),
        "folder": str(home.folder.root),
        "daily_folder": str(daily_folder()),
        "no_window": _why_no_window(),
        "limits": {"files": drops.MOST_FILES, "megabytes": drops.MOST_BYTES // 10**6},
    }


def _why_no_window() -> str:
    if not find_spec("psychopy"):
        return "no_python"
    return "no_display" if display_fault() else ""


def _titles(language: Language) -> dict[str, str]:
    return {name: language.title(load_variant(name).title) for name in variant_names()}


def remember(home: Home, form: HomeSettings) -> Json:
    home.folder.remember(form)
    return {}


def shortcut(home: Home, form: EmptyForm) -> Json:
    return {"name": desktop.put_shortcut(home.folder.root).name}


def show_folder(home: Home, form: EmptyForm) -> Json:
    desktop.show_folder(home.folder.root)
    return {}


def new_drop(home: Home, form: DropForm) -> Json:
    drops.check_size(form.files, form.size)
    return {"key": home.drops.new()}


def cancel(home: Home, form: LaneForm) -> Json:
    home.jobs.cancel(form.lane)
    return {}


def forget(home: Home, form: LaneForm) -> Json:
    home.jobs.forget(form.lane)
    return {}


def end(home: Home, form: EmptyForm) -> Json:
    """The page has asked first, if a session or a class is under way."""
    home.jobs.end("window", "class", "work")
    home.ended.set()
    return {}


ACTIONS: dict[str, PageAction] = {
    "overview": overview,
    "remember": remember,
    "shortcut": shortcut,
    "show-folder": show_folder,
    "new-drop": new_drop,
    "cancel": cancel,
    "forget": forget,
    "quit": end,
}
