"""A protocol with its variants loaded, every default filled in, and everything checked."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from strooplab.errors import StrooplabError, failure, nearest
from strooplab.experiments.design.item_parts import inexact_counts, with_items
from strooplab.experiments.design.pacing import check_pace, guessing_pays
from strooplab.experiments.design.step_parts import check_names, without_steps
from strooplab.experiments.design.task import Task, make_task
from strooplab.experiments.design.variants import Variant, load_variant, make_game
from strooplab.shipped_files import shipped
from strooplab.store.row import COLUMNS, EXPOSURE, GROUP, ORDER, REAL_SOA, SOA, factor_name
from strooplab.store.settings.comparing import PooledParts, pooled_parts
from strooplab.store.settings.item_row import ItemRow
from strooplab.store.settings.protocol import Part, Protocol
from strooplab.store.settings.steps import Step
from strooplab.store.settings.stored import ResolvedPart
from strooplab.store.settings.toml_file import checked, read_toml
from strooplab.store.settings.trial_settings import NO_STIMULUS_TWICE, Design, given
from strooplab.text.messages import Message, command, message

# A task gets these three from its variant and its game.
_PART_KEYS = Part.model_fields.keys() - {*Design.model_fields, "variant", "name", "settings"}
_FOLLOW = {
    "time_limit_s": ("trials",),
    "practice_s": ("practice",),
    "onset_interval_ms": ("deadline_ms", "nogo_ms"),
    "points": ("feedback",),
}


@dataclass(frozen=True)
class Study:
    name: str
    protocol: Protocol
    tasks: tuple[Task, ...]
    warnings: tuple[Message, ...] = ()  # for whoever runs it

    @property
    def titles(self) -> dict[str, str]:
        """By the name of each variant, which several parts may share."""
        return {task.variant.name: task.variant.title for task in self.tasks}

    @cached_property
    def extra_columns(self) -> tuple[str, ...]:
        """What this study's trial files have besides the usual columns."""
        protocol, tasks = self.protocol, self.tasks
        rows = [row for task in tasks for row in (*task.rows, *task.practice_rows)]
        timed: list[Part | ItemRow] = [*(task.design for task in tasks), *rows]
        names = [name for task in tasks for name in task.design.factors]
        names += [name for row in rows for name in row.factors]
        if protocol.groups:
            names.append(GROUP)
        times = [SOA, REAL_SOA] if any(each.soa_ms is not None for each in timed) else []
        if any(each.exposure_ms for each in timed):
            times.append(EXPOSURE)
        if (names or times or protocol.planned_anova) and "order" in protocol.counterbalance:
            names.append(ORDER)
        return tuple(dict.fromkeys([*names, *times]))

    def tasks_of(self, group: str) -> tuple[Task, ...]:
        return tuple(task for task in self.tasks if task.design.group in (None, group))


def ready_protocols() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("experiments").glob("*.toml"))}


def load_study(
    target: str,
    overrides: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Study:
    """The study in a protocol file, or the plain study of one variant.

    `target` is a file, a shipped protocol's name or a variant's. `overrides` are protocol keys
    and `settings` are game settings; both win over the file, in every part.
    """
    path = ready_protocols().get(target, Path(target))
    table: dict[str, Any] = {"part": [{"variant": target}]}
    name, folder = target, Path()
    if path.suffix.lower() == ".toml":
        content, name = read_toml(path), path.stem
        if not {"game", "extends"} & set(content):
            table, folder = content, path.parent
    elif path.is_file() and (path.suffix or len(path.parts) > 1):
        table, name, folder = read_toml(path), path.stem, path.parent  # such as study.toml.txt
    where = path if path == Path(target) and path.is_file() else target  # an edge may shorten it
    if "part" not in table and ("variant" in table or not table):
        raise failure("design.no_parts", target=where)
    extra = dict(overrides or {})
    table, steps, of_steps = without_steps(table, folder, where)
    written = checked(Protocol, table, where)
    protocol = checked(
        Protocol, {**written.model_dump(exclude_unset=True), **extra}, message("design.options")
    )
    protocol = protocol.model_copy(update={"steps": steps}) if steps else protocol
    if protocol.font:
        protocol = protocol.model_copy(update={"font": str((folder / protocol.font).resolve())})
    variants = [_named(load_variant(part.variant, folder), part) for part in protocol.part]
    # A file that fixes its seed means a particular sequence, which a new default must not change.
    written_in = [
        {*given(v.design), *given(protocol), *given(p)}
        for v, p in zip(variants, protocol.part, strict=True)
    ]
    keeps_order = written.seed is not None and any(
        "repeats" not in keys and not part.items
        for keys, part in zip(written_in, protocol.part, strict=True)
    )
    protocol, warnings = with_items(protocol, variants, folder, {*extra, *(settings or {})})
    study = _resolved(name, protocol, variants, extra, dict(settings or {}), keeps_order)
    warnings += [*of_steps, *inexact_counts(study.tasks), *_idle_rules(protocol)]
    warnings += (said for task in study.tasks for said in guessing_pays(task.design, task.game))
    warnings += dict.fromkeys(pair.told("design.parts_will_pool") for pair in _pooled(study))
    if keeps_order:
        warnings.append(message("design.kept_order"))
    return dataclasses.replace(study, warnings=tuple(warnings))


def _named(variant: Variant, part: Part) -> Variant:
    if part.name is None:
        return variant
    return variant.model_copy(update={"name": part.name, "defining": ()})


def stored(study: Study) -> dict[str, Any]:
    """The study as JSON, whole, so that it can be resumed without its files."""
    return {
        "study": study.name,
        "protocol": study.protocol.model_dump(mode="json", exclude={"item_tables"})
        | study.protocol.model_dump(mode="json", include={"item_tables"}, exclude_defaults=True),
        "variants": [t.variant.model_dump(mode="json", exclude_unset=True) for t in study.tasks],
    }


def restored(design: Mapping[str, Any], where: str) -> Study:
    protocol = checked(Protocol, design["protocol"], where)
    variants = [checked(Variant, variant, where) for variant in design["variants"]]
    return _resolved(design["study"], protocol, variants, {}, {}, keeps_order=True)


def _resolved(
    name: str,
    protocol: Protocol,
    variants: list[Variant],
    overrides: dict[str, Any],
    settings: dict[str, Any],
    keeps_order: bool,
) -> Study:
    """With `keeps_order`, a part without `repeats` is dealt with no stimulus twice in a row."""
    fallback = {"repeats": NO_STIMULUS_TWICE} if keeps_order else {}
    forced = {key: getattr(protocol, key) for key in overrides if key in Design.model_fields}
    games = [make_game(v, part.settings) for v, part in zip(variants, protocol.part, strict=True)]
    known = {key for game in games for key in vars(game)}
    for key in settings.keys() - known:
        advice = nearest(key, sorted(known))
        raise failure("design.no_setting", advice, name=name, setting=key)
    tasks = []
    for variant, part, game in zip(variants, protocol.part, games, strict=True):
        own = {key: value for key, value in settings.items() if key in vars(game)}
        usual = given(variant.design)
        # An item table says itself how many trials there are, and was never dealt the old way.
        usual = (
            {k: v for k, v in usual.items() if k != "trials"} if part.items else fallback | usual
        )
        chosen = {**given(protocol), **given(part), **forced}
        # What the variant says for its own pace gives way to another.
        idle = {key for pace, keys in _FOLLOW.items() if chosen.get(pace) for key in keys}
        keys = {key: value for key, value in usual.items() if key not in idle} | chosen
        keys |= {key: getattr(part, key) for key in _PART_KEYS if key in part.model_fields_set}
        whole_game = make_game(variant, {**part.settings, **own})
        tasks.append(make_task(variant, whole_game, keys, protocol.item_tables))
    _check_defining(tasks)
    _check_groups(protocol)
    check_names(protocol)
    whole = protocol.model_copy(update={"part": tuple(task.design for task in tasks)})
    study = Study(name, whole, tuple(tasks))
    check_pace(whole)
    for pair in _pooled(study):
        if pair.refused_keys:
            raise StrooplabError(pair.told("design.parts_refused", pair.refused_keys))
    _check_factors(study)
    return study


def _pooled(study: Study) -> Iterator[PooledParts]:
    return pooled_parts([ResolvedPart(study.protocol, t.design, t.game) for t in study.tasks])


def _check_defining(tasks: list[Task]) -> None:
    """A variant keeps the settings that its name stands for."""
    advice = message("design.list_variants", command=command("variants"))
    for task in tasks:
        name, own = task.variant.name, vars(make_game(task.variant))
        for key in task.variant.defining:
            if own.get(key) != vars(task.game).get(key):
                raise failure("design.other_variant", advice, setting=key, name=name)


def _check_groups(protocol: Protocol) -> None:
    groups = protocol.groups
    if len(groups) == 1 or len({group.casefold() for group in groups}) < len(groups):
        raise failure("design.groups.too_few")
    if protocol.assign == "named" and not groups:
        raise failure("design.groups.named")
    parts: list[Part | Step] = [*protocol.part, *protocol.steps]
    for part in parts:
        if part.group is not None and part.group not in groups:
            advice = nearest(part.group, groups) if groups else message("design.groups.list_them")
            raise failure("design.groups.unknown_in_part", advice, name=part.group)
    for group in groups:
        if not any(part.group in (None, group) for part in protocol.part):
            raise failure("design.groups.no_part", name=group)


def _idle_rules(protocol: Protocol) -> Iterator[Message]:
    """Warnings on what `[analysis]` lays down and the study cannot deliver."""
    if (planned := protocol.analysis) is None:
        return
    rows = [row for step in protocol.steps for row in step.questions]
    if "colour-check" in planned.exclude and not protocol.colour_check:
        yield message("plan.idle.colour_check")
    if "attention" in planned.exclude and not any(row.expected for row in rows):
        yield message("plan.idle.attention")
    if planned.min_accuracy is not None and "low-accuracy" not in planned.exclude:
        yield message("plan.idle.accuracy")
    names = [question.name for question in protocol.questions] + [row.name for row in rows]
    known = [factor_name(f"answer_{name}") for name in names]
    known += [factor_name(f"score_{row.scale}") for row in rows if row.scale]
    for name in planned.correlate:
        if name not in known and name.rpartition("_")[0] not in known:
            advice = [nearest(name, dict.fromkeys(known))] if known else []
            yield message("plan.idle.correlate", *advice, name=name)


def _check_factors(study: Study) -> None:
    for task in study.tasks:
        own = [*task.design.factors, *(task.rows[0].factors if task.rows else ())]
        for name in own:
            if own.count(name) + (name == GROUP and bool(study.protocol.groups)) > 1:
                raise failure("design.factor_twice", name=name)
    if (planned := study.protocol.planned_anova) is None:
        return
    known = [*study.extra_columns, *COLUMNS]
    for name in (*planned.within, *planned.between, *planned.keep):
        if name not in known:
            advice = nearest(name, [*study.extra_columns, "condition", "variant", "session"])
            raise failure("design.no_factor", advice, name=name)
