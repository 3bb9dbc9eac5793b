"""The summary of a study, and its forms: tables, the headline result, terminal text and JSON."""
