"""The digits workspace."""
