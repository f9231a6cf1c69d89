"""From a scene to its numbers. Start at `analysis.py`."""
