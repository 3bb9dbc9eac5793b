"""A trial as a scene of shapes and text. Nothing here knows a window."""
