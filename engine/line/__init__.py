"""The problem seen along one line: projections, slices and regression."""
