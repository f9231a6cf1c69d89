"""The views that follow an iterative fit step by step."""
