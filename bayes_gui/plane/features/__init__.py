"""Views that help to choose among a table's features: the scatter matrix and the ranking."""
