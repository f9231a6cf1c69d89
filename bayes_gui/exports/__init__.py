"""Figures, animations and numbers, for use outside the window."""
