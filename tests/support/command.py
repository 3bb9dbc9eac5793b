import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STROOPLAB = [sys.executable, "-m", "strooplab"]


def strooplab(*args, **options):
    """Run the real command in a process of its own."""
    return subprocess.run(
        [*STROOPLAB, *map(str, args)], capture_output=True, text=True, timeout=200, **options
    )
