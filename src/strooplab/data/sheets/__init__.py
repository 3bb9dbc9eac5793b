"""Small tables that someone typed into a spreadsheet: items, questions and people."""
