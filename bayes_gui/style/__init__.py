"""Colours, type and markers, and the calls that paint them."""
