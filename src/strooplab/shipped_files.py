"""Where the shipped rules/, stimuli/ and experiments/ folders are."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """The folder inside the installed wheel or, in a checkout, at its top."""
    package = Path(__file__).resolve().parent
    in_wheel = package / "shipped" / folder
    return in_wheel if in_wheel.is_dir() else package.parents[1] / folder
