"""Where the daily tests are kept, unless the user names a folder."""

from pathlib import Path

from platformdirs import user_data_path


def daily_folder() -> Path:
    return user_data_path("strooplab", appauthor=False) / "daily"
