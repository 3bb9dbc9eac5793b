"""What can be wrong with a phone or a browser for a whole session."""

from collections.abc import Mapping

from strooplab.store.record import SessionRecord

SLOW_FRAMES, RECOLOURED = "slow-frames", "recoloured"  # flags of a row
SLOW_HZ = 40  # a phone that saves power shows 30 frames a second
# A greater `jitter_ms` between two flips is over 1 ms in each time stamp, and so in each RT.
MOST_JITTER_MS = 1.4
MAX_FAULTY_SHARE = 0.05  # of a session's trials


def device_faults(flags: Mapping[str, int], trials: int, record: SessionRecord) -> list[str]:
    """Which of the two flags hold for a session, from their counts and from its record."""
    began_slow = (record.device.refresh_hz or SLOW_HZ + 1) <= SLOW_HZ
    return [
        flag
        for flag in (SLOW_FRAMES, RECOLOURED)
        if flags.get(flag, 0) > MAX_FAULTY_SHARE * trials or (began_slow and flag == SLOW_FRAMES)
    ]
