"""Lessons: scenes with text, in steps. A lesson holds no code."""
