"""Counting people: the present rule, shown on 1,000 figures."""
