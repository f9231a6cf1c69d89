"""Handwritten digits of 8 x 8 pixels, classified by the plane's own models."""
