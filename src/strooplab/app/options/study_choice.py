"""Which study to run, and with which changes."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from strooplab.app.options.limits import check_whole
from strooplab.errors import failure
from strooplab.experiments.design.display_contexts import check_drawable
from strooplab.experiments.design.spoken_answers import check_spoken
from strooplab.experiments.design.study import Study, load_study
from strooplab.store.settings.trial_settings import MAX_PRACTICE, MAX_TRIALS
from strooplab.text.messages import command

DATA = Path("data")  # where real sessions go, unless the request names a folder
_PROTOCOL_KEYS = ("trials", "practice", "language", "palette", "keys")


@dataclass(frozen=True, kw_only=True)
class VoiceChoice:
    """The options for spoken answers. Setting any of them turns spoken answers on."""

    voice: bool = False
    microphone: str | None = None
    no_audio_files: bool = False
    card_and_call: bool = False

    def table(self) -> dict[str, Any] | None:
        """The keys that this sets in the protocol's [voice], or None if it asks for nothing."""
        table: dict[str, Any] = {}
        if self.microphone:
            table["microphone"] = self.microphone
        if self.no_audio_files:
            table["keep_audio"] = False
        if self.card_and_call:
            table["card_and_call"] = True
        return table if table or self.voice else None


@dataclass(frozen=True)
class StudyChoice:
    """A variant or a protocol, and the user's changes to it. None leaves a setting as it is."""

    target: str | None = None  # a variant, a ready protocol's name or a TOML file
    trials: int | None = None
    practice: int | None = None
    seed: int | None = None
    language: str | None = None
    palette: str | None = None
    keys: Sequence[str] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # of the game
    spoken: VoiceChoice = field(default_factory=VoiceChoice)

    def __post_init__(self) -> None:
        check_whole("trials", self.trials, 1, MAX_TRIALS)
        check_whole("practice", self.practice, 0, MAX_PRACTICE)
        check_whole("seed", self.seed, 0, 2**63 - 1)

    def require_target(self) -> str:
        """Only a session that is resumed can do without one."""
        if self.target is None:
            raise failure("options.no_target", command=command("run", "stroop"))
        return self.target

    def overrides(self) -> dict[str, Any]:
        """The protocol keys that this sets, apart from [voice], as JSON would hold them."""
        values = {key: getattr(self, key) for key in _PROTOCOL_KEYS}
        values["keys"] = None if self.keys is None else list(self.keys)
        return {key: value for key, value in values.items() if value is not None}

    def load(self, **more: Any) -> Study:
        """The checked study. `more` are further protocol keys, which win over the choice."""
        target, keys = self.require_target(), {**self.overrides(), **more}
        study = load_study(target, keys, self.settings)
        if (asked := self.spoken.table()) is not None:
            # Replacing the file's table would undo, for example, its keep_audio = false.
            written = study.protocol.voice.model_dump() if study.protocol.voice else {}
            study = load_study(target, {**keys, "voice": written | asked}, self.settings)
        check_spoken(study)
        check_drawable(study)
        return study

    def seed_for(self, study: Study) -> int:
        """The chosen seed, or else the protocol's, or else a fresh one."""
        seeds = (self.seed, study.protocol.seed, secrets.randbelow(10**9))
        return next(seed for seed in seeds if seed is not None)
