"""The files of sessions, and what has been decided about them. Nothing else looks into a folder."""
