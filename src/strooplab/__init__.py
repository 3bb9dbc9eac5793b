"""Stroop, Confusion and Meschugge as reaction-time experiments.

The public Python API is what `strooplab.analysis` exports. Every other module is internal.
"""

__version__ = "1.0.0"
