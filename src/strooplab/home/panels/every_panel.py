"""The actions of each panel, by the name that they have in the page's addresses."""

from strooplab.home.actions import PageAction
from strooplab.home.panels import (
    analyze_actions,
    general,
    online,
    play,
    sessions,
    study,
    teach,
    track,
)

PANELS: dict[str, dict[str, PageAction]] = {
    "general": general.ACTIONS,
    "teach": teach.ACTIONS,
    "study": study.ACTIONS,
    "analyse": analyze_actions.ACTIONS,
    "sessions": sessions.ACTIONS,
    "track": track.ACTIONS,
    "online": online.ACTIONS,
    "play": play.ACTIONS,
}
