"""Trials in the forms that other programs and archives want. See docs/export.md."""
