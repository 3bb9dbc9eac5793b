"""What the daily test's site has beyond a study's page: further tests, and what installs it."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, ImageDraw

from strooplab.experiments.design.study import Study, load_study
from strooplab.rules.simple import VIGILANCE
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.palette import BACKGROUND, load_palette
from strooplab.store.settings.comparing import every_setting
from strooplab.store.settings.described import HISTORY
from strooplab.web.common.scenes import Json
from strooplab.web.published.deals import Deals

APP = Path(__file__).with_name("page") / "daily"
_FURTHER = ("stroop-squared", VIGILANCE)
_SHARED_KEYS = ("language", "wording", "palette", "colours", "background", "font", "consent")
_TEXTS = ("phone_diary.", "track.", "clock.", "published.", "session.start", "session.continue")
_ICON_PX = (192, 512)


@dataclass(frozen=True)
class DiarySettings:
    participant: str  # unless the address names another
    most_tags: int
    further: Mapping[str, Deals]  # the tests beside the protocol's own

    def json(self, texts: Mapping[str, str]) -> Json:
        return {
            "participant": self.participant,
            "most_tags": self.most_tags,
            "further": list(self.further),
            "setup_keys": sorted(k for k, own in every_setting().items() if own.pooling >= HISTORY),
            "texts": {name: text for name, text in texts.items() if name.startswith(_TEXTS)},
        }


def further_studies(daily: Study) -> dict[str, Study]:
    """The other tests on offer, with this one's name, language and looks."""
    keys = {key: getattr(daily.protocol, key) for key in _SHARED_KEYS}
    return {name: replace(load_study(name, keys), name=daily.name) for name in _FURTHER}


def installable(files: dict[str, bytes], context: DisplayContext) -> dict[str, bytes]:
    """The page with what installs it on a phone, and keeps it there."""
    icons = {f"icon-{size}.png": size for size in _ICON_PX}
    manifest = {
        "name": f"strooplab: {context.say('phone_diary.title')}",
        "short_name": "strooplab",
        "lang": context.language.code,
        "scope": "./",
        "display": "standalone",
        "background_color": BACKGROUND,
        "theme_color": BACKGROUND,
        "icons": [
            {"src": name, "sizes": f"{px}x{px}", "type": "image/png", "purpose": "any maskable"}
            for name, px in icons.items()
        ],
    }
    files = {
        **files,
        "manifest.json": json.dumps({**manifest, "start_url": "./"}).encode(),
        "manifest-here.json": json.dumps(manifest).encode(),  # starts where it was installed from
        **{name: _icon(px) for name, px in icons.items()},
    }
    # A browser fetches the files anew when the worker's own text has changed.
    version = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    head = f'const VERSION = "{version}";\nconst FILES = {json.dumps(list(files))};\n\n'
    return {**files, "worker.js": head.encode() + (APP / "worker.js").read_bytes()}


def _icon(px: int) -> bytes:
    """The four inks, far enough from the edge for a phone to cut out a circle."""
    image, inks = Image.new("RGB", (1000, 1000), BACKGROUND), load_palette("standard")
    for i, colour in enumerate(("red", "blue", "yellow", "green")):
        x, y = 230 + 285 * (i % 2), 230 + 285 * (i // 2)
        ImageDraw.Draw(image).rounded_rectangle((x, y, x + 255, y + 255), 50, inks[colour])
    image.resize((px, px), Image.Resampling.LANCZOS).save(content := io.BytesIO(), "PNG")
    return content.getvalue()
