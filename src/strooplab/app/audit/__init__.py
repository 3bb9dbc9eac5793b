"""What a study's dealt sequences show before anyone takes part: confounds, precision and power."""
