"""The panels of the page. Each has its actions here, and its view in page/panels/.

An action answers at once, or starts a job. A job's work imports its use case itself, so that the
server starts without pandas.
"""
