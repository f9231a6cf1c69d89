"""Bayesian learning: a prior over a mean or a proportion becomes a posterior."""
