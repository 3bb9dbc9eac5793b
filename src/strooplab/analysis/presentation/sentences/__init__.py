"""Each finding, caveat and method, worded once as messages."""
