"""The note that marks results as simulated, in every output."""

from strooplab.text.messages import message

SIMULATED_NOTE = message("terms.simulated")
