"""Trials to tables."""
