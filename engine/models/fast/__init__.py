"""Accelerators. Each gives the answer of a model's plain computation, sooner."""
