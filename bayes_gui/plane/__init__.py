"""The plane: its view, its painting and its tools."""
