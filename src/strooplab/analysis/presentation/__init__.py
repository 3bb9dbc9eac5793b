"""The report as a model of sentences, tables and figures, and its renderers."""
