"""What `query` does. It imports no Qt."""

from argparse import Namespace


def query(options: Namespace) -> int:
    raise NotImplementedError
