"""What the daily test stores beside its trials: later edits of a day, and experiments."""
