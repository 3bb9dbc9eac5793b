"""How things are said: messages, plurals, numbers and the names of options."""
