"""What happens between opening the window and closing it, in a session or in a game."""
