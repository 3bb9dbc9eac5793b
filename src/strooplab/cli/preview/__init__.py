"""What `run --dry-run` prints: the session that a participant would get, and its audit."""
