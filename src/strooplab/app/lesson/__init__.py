"""What a teacher prepares for a lesson, besides the class itself."""
