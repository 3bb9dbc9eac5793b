"""What can be wrong with a phone or a browser for a whole session."""

from collections.abc import Mapping
from typing import Any

SLOW_FRAMES, RECOLOURED = "slow-frames", "recoloured"  # flags of a row
SLOW_HZ = 40  # a phone that saves power shows 30 frames a second
MAX_FAULTY_SHARE = 0.05  # of a session's trials


def device_faults(flags: Mapping[str, int], trials: int, facts: Mapping[str, Any]) -> list[str]:
    """Which of the two flags hold for a session, from their counts and from its JSON file."""
    device = facts.get("device")
    hz = device.get("refresh_hz") if isinstance(device, dict) else None
    began_slow = isinstance(hz, int | float) and hz <= SLOW_HZ
    return [
        flag
        for flag in (SLOW_FRAMES, RECOLOURED)
        if flags.get(flag, 0) > MAX_FAULTY_SHARE * trials or (began_slow and flag == SLOW_FRAMES)
    ]
