"""The network workspace."""
