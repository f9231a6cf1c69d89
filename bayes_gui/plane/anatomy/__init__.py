"""The views under Fitting that show what a model is made of."""
