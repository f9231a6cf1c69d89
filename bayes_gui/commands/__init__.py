"""The commands that need no window. Each takes its options and returns the exit status."""
