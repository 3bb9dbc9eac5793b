"""The page's actions: each takes the page's state and a form, and answers with JSON."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import Field

from strooplab.home.drops import Drops
from strooplab.home.jobs import Jobs
from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder
from strooplab.web.common.guards import Upload

ShortText = Annotated[str, Field(max_length=300)]


@dataclass(frozen=True)
class Home:
    folder: HomeFolder
    drops: Drops
    jobs: Jobs = field(default_factory=Jobs)
    ended: threading.Event = field(default_factory=threading.Event)

    def path_name(self, path: PurePath) -> str:
        """A dropped file by the name that its user gave it, and others from the page's folder."""
        if (name := self.drops.given_name(path)) is not None:
            return name
        if self.folder.root in path.parents:
            return str(path.relative_to(self.folder.root))
        return path.name if self.folder.root != path and path.is_absolute() else str(path)


class EmptyForm(Upload):
    pass


# The server reads the form's class from the annotation of the second parameter, `form`.
PageAction = Callable[[Home, Any], Json]
