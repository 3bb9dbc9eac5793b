"""Reads a wearable's export, or any table with a row per date. Its other columns become tags."""

from strooplab.data.wearables.days import WearableDays, read_days

__all__ = ["WearableDays", "read_days"]
