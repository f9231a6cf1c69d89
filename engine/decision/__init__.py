"""From log-likelihoods to an action, and how well that does. Start at `rule.py`."""
