"""Protocols, sequences, the session loop, the game table and simulated people."""
