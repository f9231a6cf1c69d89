"""Iterative fits, step by step."""
