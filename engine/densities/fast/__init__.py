"""Accelerators. Each gives the answer of a density's plain formula, sooner."""
