"""The screens of a game at the table."""
