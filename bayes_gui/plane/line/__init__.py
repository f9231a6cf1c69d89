"""The line view and regression."""
