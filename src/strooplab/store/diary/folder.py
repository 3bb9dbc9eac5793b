"""Where the daily tests are kept, unless the user names a folder."""

import os
from pathlib import Path

from platformdirs import user_data_path


def daily_folder() -> Path:
    # The Windows download keeps them with its other data, which may be on a USB stick.
    if folder := os.environ.get("STROOPLAB_DAILY_FOLDER"):
        return Path(folder)
    return user_data_path("strooplab", appauthor=False) / "daily"
