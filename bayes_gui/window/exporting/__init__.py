"""Exporting from the window: its menu, its dialog, and what runs the export."""
