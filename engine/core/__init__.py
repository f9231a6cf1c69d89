"""What every layer uses: arrays, points, errors, limits, caching and numbers as text."""
