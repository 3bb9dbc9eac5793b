import pytest

from strooplab.store.devices import device_faults
from strooplab.store.record import SessionRecord


@pytest.mark.parametrize(
    ("device", "faults"),
    [
        ({"refresh_hz": 30.0}, ["slow-frames"]),
        ({"refresh_hz": 60}, []),
        ({"refresh_hz": "30"}, []),
        ("edited", []),
    ],
)
def test_a_session_without_flags_is_judged_by_the_rate_at_which_it_began(device, faults):
    assert device_faults({}, 48, SessionRecord.of({"device": device})) == faults
