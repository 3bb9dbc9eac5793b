"""Sound in, onset and answer out. Nothing here knows a microphone."""
