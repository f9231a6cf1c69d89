"""The ROC card, with its tabs."""
