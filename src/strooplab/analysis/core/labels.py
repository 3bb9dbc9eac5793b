"""The remark that several outputs put beside their numbers."""

from strooplab.text.messages import message

SIMULATED_NOTE = message("terms.simulated")
