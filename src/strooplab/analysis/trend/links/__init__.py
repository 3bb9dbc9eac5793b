"""What goes with good days: tags, the time of day and the columns of a wearable."""
