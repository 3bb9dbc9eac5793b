"""The game table: seats, bots, and the referee that takes them through a game."""
