"""The Sweep view: the error against one quantity, with a marker that sets it."""
