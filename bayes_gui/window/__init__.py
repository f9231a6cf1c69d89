"""The main window: its frame, files, lessons and recovery."""
