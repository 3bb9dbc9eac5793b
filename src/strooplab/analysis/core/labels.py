"""Remarks that several outputs put beside their numbers."""

SIMULATED_NOTE = "Simulated data: these results include trials that no person played."
CONFOUNDED = " (confounded)"  # follows the name of an effect
