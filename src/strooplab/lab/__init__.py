"""The hardware: PsychoPy window, keys, microphone and markers."""
