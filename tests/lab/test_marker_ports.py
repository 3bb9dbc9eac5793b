import os
import pty
import sys
import time

import pytest

from strooplab.errors import StrooplabError
from strooplab.lab.marker_ports import open_markers
from strooplab.store.settings.protocol import MarkerSettings

CODES = {"congruent": 1, "neutral": 2, "incongruent": 3}
# liblsl otherwise looks for streams by multicast, on every network.
LOOPBACK_ONLY = """
[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
ListenAddress = 127.0.0.1
MachineAddresses = {127.0.0.1}
Interfaces = {127.0.0.1}
[lab]
KnownPeers = {127.0.0.1}
SessionID = strooplab-test-%d
"""
INLET = """
import pylsl
inlet = pylsl.StreamInlet(pylsl.resolve_byprop("name", "strooplab", timeout=90)[0])
inlet.open_stream(30)
print("open", flush=True)
for _ in range(6):
    (label,), time = inlet.pull_sample(60)
    print(label, time)
"""


@pytest.mark.journeys
def test_markers_reach_a_serial_port_and_an_lsl_inlet(lab):
    ours, theirs = pty.openpty()
    config = lab.folder / "lsl_api.cfg"
    config.write_text(LOOPBACK_ONLY % os.getpid())
    env = {"LSLAPICFG": str(config)}
    tables = f'[markers]\nlsl = true\nserial = "{os.ttyname(theirs)}"'
    process = lab.run(trials=3, part="deadline_ms = 1500", tables=tables, env=env)
    inlet = lab.screen.launch(command=[sys.executable, "-c", INLET], env=env)
    assert inlet.stdout.readline() == "open\n", inlet.communicate()
    lab.answer(process, "d", "f")
    lab.screen.next_stimulus(process)
    samples = [inlet.stdout.readline().split() for _ in range(6)]
    lab.screen.finish(process)

    rows, codes = lab.rows(), [0]
    for row in rows:
        outcome = 103 if not row["response"] else 101 if row["correct"] == "1" else 102
        codes += [CODES[row["condition"]], 0, outcome, 0]
    assert list(os.read(ours, 100)) == codes
    assert [int(label.split("/")[0]) for label, _ in samples] == [code for code in codes if code]
    assert samples[0][0].endswith(f"/onset/stroop/test/1/{rows[0]['condition']}")
    times = [float(time) for _, time in samples]
    assert (times[1] - times[0]) * 1000 == pytest.approx(float(rows[0]["rt_ms"]), abs=0.5)
    os.close(ours)
    os.close(theirs)


def test_a_missing_port_is_an_error_and_a_pulled_one_a_warning(tmp_path):
    warnings = []
    missing = MarkerSettings(serial=str(tmp_path / "none"))
    with (
        pytest.raises(StrooplabError, match="cannot open the serial port"),
        open_markers(missing, "a", warnings.append),
    ):
        pass
    ours, theirs = pty.openpty()
    with open_markers(MarkerSettings(serial=os.ttyname(theirs)), "a", warnings.append) as markers:
        os.close(ours)
        markers.send(1, "onset", 0)
    os.close(theirs)
    assert len(warnings) == 1 and "lost 1 marker." in str(warnings[0])


def test_the_lines_fall_after_the_pulse_between_two_codes_and_at_the_end():
    ours, theirs = pty.openpty()
    with open_markers(MarkerSettings(serial=os.ttyname(theirs), pulse_ms=100), "a", print) as port:
        began = time.perf_counter()
        port.send(1, "onset", 0)
        assert [os.read(ours, 1)[0] for _ in range(3)] == [0, 1, 0]
        assert time.perf_counter() - began >= 0.1
        port.send(3, "onset", 0)
        port.send(101, "response", 0)
    assert [os.read(ours, 1)[0] for _ in range(4)] == [3, 0, 101, 0]
    os.close(ours)
    os.close(theirs)
