"""The report: one self-contained page, with its tables and figures beside it."""
