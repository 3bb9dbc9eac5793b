import json
import os
import subprocess
from pathlib import Path

import bids_validator_deno
from deno import find_deno_bin


def validate(folder, tmp_path):
    """The validator's own bundle, with the network denied to it."""
    bundle = Path(bids_validator_deno.__file__).with_name("bids-validator.js")
    rights = ["--allow-read", "--allow-env", "--allow-write", "--allow-run=git", "--deny-net"]
    result = subprocess.run(
        [find_deno_bin(), "run", *rights, bundle, folder, "--json"],
        capture_output=True,
        text=True,
        env=os.environ | {"DENO_DIR": str(tmp_path), "DENO_NO_UPDATE_CHECK": "1"},
    )
    issues = json.loads(result.stdout)["issues"]["issues"]
    return result.returncode, [issue for issue in issues if issue["severity"] == "error"]
