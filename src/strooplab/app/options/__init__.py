"""The options that several requests share. A field has the name of its flag, for messages."""
