"""Discrete Bayes networks."""
