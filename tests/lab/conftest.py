import time

import pytest

from support.sessions import rows_of

REACTION_S = 0.21
BRISK = "practice = 0\ngap_ms = 150\nfixation_ms = 150\nshow_result = false\n"


class Lab:
    """`strooplab run` in the real window, on a screen and in a folder of the test's own."""

    def __init__(self, screen, folder):
        self.screen, self.folder, self.out = screen, folder, folder / "out"

    def run(self, *flags, variant="stroop", trials=4, part="", tables="", **options):
        protocol = self.folder / "brisk.toml"
        protocol.write_text(f'{BRISK}[[part]]\nvariant = "{variant}"\n{part}\n{tables}')
        task = ("--trials", trials, "--seed", 1, "--out", self.out)
        return self.screen.launch("run", protocol, *task, "--sync-patch", *flags, **options)

    def answer(self, process, *keys):
        for key in keys:
            assert self.screen.next_stimulus(process), process.communicate()
            time.sleep(REACTION_S)
            self.screen.tap(key)

    @property
    def file(self):
        (path,) = self.out.glob("*.csv")
        return path

    def rows(self):
        return rows_of(self.file)


@pytest.fixture
def lab(screen, tmp_path):
    return Lab(screen, tmp_path)
