"""Networks in other programs' formats."""

from pathlib import Path

from engine.networks.network import Network


def is_network_file(path: str | Path) -> bool:
    return Path(path).name.lower().removesuffix(".gz").endswith((".bif", ".xml", ".xmlbif"))


def read_network(path: str | Path) -> Network:
    raise NotImplementedError
