"""A person's sessions over time: verdicts, practice, tags. docs/tracking.md gives the methods."""
