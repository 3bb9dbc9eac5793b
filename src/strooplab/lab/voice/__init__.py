"""The microphone as a way to answer."""
