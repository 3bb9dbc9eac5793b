"""A private PulseAudio, whose microphone hears whatever is played to it."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from strooplab.speech.sound import wav_bytes

MISSING = [name for name in ("pulseaudio", "paplay", "espeak-ng") if not shutil.which(name)]


class Pulse:
    def __init__(self, env, process):
        self.env = env  # what a process needs to use this server, and no other
        self.process = process

    def play(self, sound, buffer_ms=200):
        """Returns when the sound has been played."""
        subprocess.run(
            ["paplay", "--raw", "--format=s16le", "--channels=1", f"--rate={sound.rate}",
             f"--latency-msec={buffer_ms}"],
            input=wav_bytes(sound)[44:], env=os.environ | self.env, check=True,
            timeout=60 + sound.seconds,
        )  # fmt: skip

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def private_pulse():
    # Not under pytest's folders: the path of a socket must be short.
    with tempfile.TemporaryDirectory(prefix="pulse") as name:
        folder = Path(name)
        (folder / "client.conf").write_text("autospawn = no\n")
        (folder / "alsa.conf").write_text(
            "pcm.default { type pulse }\nctl.default { type pulse }\n"
        )
        env = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_CLIENTCONFIG": f"{folder}/client.conf",
            "PULSE_COOKIE": f"{folder}/cookie",
            "PULSE_RUNTIME_PATH": name,
            "PULSE_STATE_PATH": name,
            "ALSA_CONFIG_PATH": f"{folder}/alsa.conf",
        }
        command = [
            "pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm",
            "--realtime=no", "--high-priority=no",
            "-L", "module-null-sink sink_name=room rate=44100 channels=1 norewinds=1",
            "-L", f"module-native-protocol-unix auth-anonymous=1 socket={folder}/socket",
        ]  # fmt: skip
        process = subprocess.Popen(
            command, env=os.environ | env | {"HOME": name}, stderr=subprocess.DEVNULL
        )
        pulse = Pulse(env, process)
        try:
            while not (folder / "socket").exists():
                assert process.poll() is None, "PulseAudio did not start"
                time.sleep(0.02)
            yield pulse
        finally:
            pulse.stop()
