"""The picture of the plane: its colours and its boundary, ready for any painter."""
