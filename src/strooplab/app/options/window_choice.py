"""How the window is to be opened."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from strooplab.app.options.limits import bad_value, check_choice, check_whole
from strooplab.lab.opening import KEYBOARDS, WindowOptions
from strooplab.text.messages import message

_SIDES_PX = range(200, 8193)


@dataclass(frozen=True, kw_only=True)
class WindowChoice:
    windowed: bool = False
    size: tuple[int, int] | None = None
    screen: int | None = None
    sync_patch: bool = False
    keyboard: str | None = None

    def __post_init__(self) -> None:
        if self.size is not None:
            _check_size(self.size)
        check_whole("screen", self.screen, 1, 16)
        check_choice("keyboard", self.keyboard, KEYBOARDS)

    def options(self, earlier: Mapping[str, Any] | None = None) -> WindowOptions:
        """What is not chosen stays as it was `earlier`, in a session that is resumed."""
        values = {name: value or (earlier or {}).get(name) for name, value in vars(self).items()}
        if values["size"]:
            values["size"] = tuple(values["size"])
        return WindowOptions(**{name: value for name, value in values.items() if value})


def _check_size(size: object) -> None:
    sides = size if isinstance(size, tuple | list) else [size]
    if len(sides) != 2 or not all(side in _SIDES_PX for side in sides):
        text, low, high = "x".join(map(str, sides)), str(_SIDES_PX[0]), str(_SIDES_PX[-1])
        raise bad_value("size", message("options.not_a_size", value=text, low=low, high=high))
