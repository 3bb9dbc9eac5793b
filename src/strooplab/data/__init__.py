"""Reads trial files, ours and other tools', and writes tables and exports."""
