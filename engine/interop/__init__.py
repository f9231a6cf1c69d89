"""The way in from arrays and DataFrames, and the way out to scikit-learn."""
