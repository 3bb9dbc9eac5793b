"""Further measures, such as reliability and the games' scores: a module for each family."""
