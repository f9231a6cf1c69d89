"""The command line. Each command takes its options and returns the exit status."""
