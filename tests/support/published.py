"""Published pages: a plain host, visitors, and results made or changed without a browser."""

import base64
import csv
import gzip
import json
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from strooplab.app.collect import CollectRequest, collect
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.publish import PublishRequest, publish
from strooplab.web.published.codes import find_codes
from support.classroom import Player, stroop_seen, until
from support.command import ROOT

FROZEN = ROOT / "tests" / "frozen" / "published-1"


def published(target, folder, choice=(), **settings):
    """The path of index.html."""
    study = StudyChoice(str(target), **dict(choice))
    return publish(PublishRequest(study=study, out=folder / "site", **settings)).index


class _Quiet(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.asked.append(self.path)

    def log_error(self, *_):
        pass


@contextmanager
def hosted(folder):
    """Python's own static server, with its `url` and the paths that it was `asked` for."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def first_answer(scene):
    return next(target["answer"] for target in scene["targets"] if target["answer"] != "call")


def stroop_or_simple(scene):
    return stroop_seen(scene)[0] if len(scene["targets"]) > 1 else first_answer(scene)


class Visitor(Player):
    """Someone on a published page, in Chromium."""

    def __init__(self, page, url, choose=stroop_or_simple):
        super().__init__(page, url, choose)

    def panel(self, name):
        """Waits until that section of HTML is on show."""
        self.page.wait_for_selector(f"section#{name}")

    def choose_on(self, answer):
        """Gives this answer to the next screen that has not had one."""
        until(lambda: self.look()[1] != self._done)
        scene, self._done = self.look()
        self.press(scene, answer)

    def finish(self, name="hand-in"):
        until(lambda: (self.step(), self.page.is_visible(f"section#{name}"))[1])

    def save(self, folder, press=None):
        """The result file, saved with Space unless `press` does it otherwise."""
        with self.page.expect_download() as download:
            (press or partial(self.page.keyboard.press, "Space"))()
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path


def packed_in(index, name):
    """What the page holds under that name."""
    text = re.search(rf'id="packed-{name}">([^<]*)', index.read_text("utf-8"))[1]
    return gzip.decompress(base64.b64decode(text))


def code_of(result):
    content = result if isinstance(result, bytes) else json.dumps(result).encode()
    signs = base64.b32encode(gzip.compress(content, mtime=0)).decode().rstrip("=")
    return f"STROOPLAB1CODE{signs}0END"


def result_in(text):
    return json.loads(next(find_codes(text)).unpacked())


def frozen_result(**changes):
    return {**result_in((FROZEN / "stroop.txt").read_text("utf-8")), **changes}


def person(name, **changes):
    """The code of the frozen Stroop result, as someone else's."""
    return code_of(frozen_result(**{"participant": name, "id": name.encode().hex() * 2, **changes}))


def collected(folder, *sources, **options):
    """Collects paths, and any text as if it were pasted."""
    pasted = "\n".join(each for each in sources if isinstance(each, str))
    paths = [each for each in sources if not isinstance(each, str)]
    return collect(CollectRequest(paths=paths, pasted=pasted, out=folder, **options))


def rows_of(session):
    return list(csv.DictReader(session.path.read_text("utf-8").splitlines()))


def facts_of(session):
    return json.loads(session.path.with_suffix(".json").read_text("utf-8"))
