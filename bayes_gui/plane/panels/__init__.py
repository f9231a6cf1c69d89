"""The panels around the plane. They hold no state of their own and no mathematics."""
