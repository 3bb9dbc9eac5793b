"""Finds files that are unlike the others: of another task, read another way, or far slower."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from strooplab.data.readers.core import names
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import Ambiguous, Caution, Remedy, quoted
from strooplab.data.readers.roles.identity import in_name
from strooplab.text.messages import message

# Slow and fast people of one study seldom differ by more than this factor from its middle.
_FAR = 3


def refuse_mixed_tasks(files: Sequence[FoundFile], options: ReadOptions) -> None:
    """A BIDS data set may hold a flanker task too, with conditions of the same names."""
    by_task = {in_name(file.plain_path, options).get("task", ""): file for file in files}
    tasks = sorted(by_task.keys() - {""})
    stroop = [task for task in tasks if "stroop" in task.lower()]
    if len(tasks) > 1 and len(stroop) < len(tasks) and "task" not in options.keep:
        raise Ambiguous(
            message("reading.across.several_tasks", tasks=quoted(tasks)),
            Remedy("keep", ("task",), tuple(stroop or tasks), "reading.advice.choose"),
            example=by_task[(stroop or tasks)[0]].label,
        )


def of_other_tasks(files: Sequence[FoundFile]) -> set[str]:
    """Files in folders that are named after another task, beside some named after Stroop."""
    stems = {file.label: file.plain_path.stem.lower() for file in files if not file.named}
    others = {
        label
        for label, stem in stems.items()
        if "stroop" not in stem and "task-" not in stem
        if names.OTHER_TASKS.search(re.sub(r"[-_ ]", "", stem))
    }
    # Where only one of many has such a name, Simon is more likely a person.
    tasks = sum("stroop" in stem for stem in stems.values())
    return others if tasks and len(others) >= tasks / 2 else set()


def odd_files(trials: pd.DataFrame, chunks: Mapping[str, FileTrials]) -> list[Caution]:
    """Warnings about other tools' files that stand out from at least two others."""
    kept = set(trials["file"].cat.categories)
    origins = {file: own.origins for file, own in chunks.items() if file in kept and not own.ours}
    if len(origins) < 3:
        return []
    warnings = []
    for role in ("participant", "condition", "correct", "rt"):
        found = {file: own[role] for file, own in origins.items()}
        keys = {file: tuple(map(names.key, own.roles)) for file, own in found.items()}
        ((usual, count),) = Counter(keys.values()).most_common(1)
        model = next(own.text for file, own in found.items() if keys[file] == usual)
        warnings += [
            Caution(message(f"reading.odd_column.{role}", own=own.text, usual=model), (), file)
            for file, own in found.items()
            if keys[file] != usual and count >= 2 * len(found) / 3
        ]
    logs = np.log(trials["rt_ms"]).groupby(trials["file"]).mean()
    typical = np.exp(logs[logs.index.isin(origins)].dropna())
    middle = typical.median() if len(typical) > 2 else np.nan
    return warnings + [
        Caution(message("reading.across.odd_times", own=own, middle=middle), (), file)
        for file, own in typical.items()
        if own > middle * _FAR or own < middle / _FAR
    ]
