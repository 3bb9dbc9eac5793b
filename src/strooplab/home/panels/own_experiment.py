"""The form on Teach for the pupils' own experiment."""

import shutil
import tempfile
from pathlib import Path

from pydantic import Field

from strooplab.app.lesson.own_experiment import OwnExperiment, OwnGroup, WordList, write_protocol
from strooplab.home.actions import Home, ShortText
from strooplab.home.messages import Json
from strooplab.home.panels.protocols import keep_protocol, own_protocols
from strooplab.home.worker import JobLine
from strooplab.web.common.guards import Upload


class NamedText(Upload):
    name: str = Field(max_length=30)
    text: str = Field(max_length=1000)  # a list's words, or a group's instruction


class ExperimentForm(Upload):
    title: str = Field(max_length=40)
    language: ShortText
    lists: list[NamedText] = Field(default=[], max_length=20)
    groups: list[NamedText] = Field(default=[], max_length=20)
    replace: bool = False

    def experiment(self) -> OwnExperiment:
        """A further list or group that was left empty is none."""
        lists, groups = (
            [each for each in own if (each.name + each.text).strip()]
            for own in (self.lists, self.groups)
        )
        return OwnExperiment(
            title=" ".join(self.title.split()),
            language=self.language,
            lists=[WordList.typed(each.name, each.text) for each in lists],
            groups=[OwnGroup(" ".join(each.name.split()), each.text.strip()) for each in groups],
        )


def check(home: Home, form: ExperimentForm) -> Json:
    return home.jobs.start("experiment", "work", _check, form.experiment(), about=form.model_dump())


def _check(line: JobLine, experiment: OwnExperiment) -> Json:
    from strooplab.app.lesson.fair_test import preview

    with tempfile.TemporaryDirectory() as folder:
        found = preview(write_protocol(experiment, Path(folder, "draft")))
    return {"pictures": found.pictures, "points": [vars(point) for point in found.points]}


def keep(home: Home, form: ExperimentForm) -> Json:
    draft = home.folder.private / "experiment"
    shutil.rmtree(draft, ignore_errors=True)
    protocol = write_protocol(form.experiment(), draft)
    if protocol.stem in own_protocols(home.folder) and not form.replace:
        return {"exists": protocol.stem}
    return keep_protocol(home, protocol, replace=True)
