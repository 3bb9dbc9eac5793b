"""Blocks that know the time: against the clock, and in a scanner."""
