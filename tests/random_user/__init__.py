"""A seeded random user of the real window. `python tests/random_user --help` says how to run it."""
