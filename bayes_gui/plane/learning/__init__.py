"""The view of Bayesian learning."""
