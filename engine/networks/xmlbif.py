"""Reading XMLBIF 0.2 and 0.3, and writing 0.3."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from engine.core.errors import InputError
from engine.networks.declarations import PIXELS, Declarations, numbers, other_kind
from engine.networks.layout import WIDTH, placed
from engine.networks.network import Network
from engine.networks.node import UNWRITABLE


def parse_xmlbif(root: Element) -> Network:
    """The network under a root from `xml_tree`."""
    network = next(root.iter("NETWORK"), None)
    if network is None:
        raise InputError("this is not XMLBIF or XDSL: it has no NETWORK or smile element")
    declared = Declarations()
    for variable in network.iterfind("VARIABLE"):
        name, kind = _text(variable, "NAME"), variable.get("TYPE", "nature")
        if kind.lower() in ("decision", "utility"):
            raise other_kind(name, kind.lower())
        declared.declare(name, _texts(variable, "OUTCOME", "VALUE"), _texts(variable, "PROPERTY"))
    for definition in *network.iterfind("DEFINITION"), *network.iterfind("PROBABILITY"):
        name = _text(definition, "FOR")
        rows, size = declared.begin_table(name, _texts(definition, "GIVEN"))
        flat = numbers(_text(definition, "TABLE"), rows * size, name)
        if definition.tag == "PROBABILITY" and root.get("VERSION") != "0.3":
            # In version 0.2 the node's own state changes slowest.
            flat = tuple(p for row in range(rows) for p in flat[row::rows])
        declared.set_rows(name, flat)
    return declared.network(_text(network, "NAME"))


def format_xmlbif(network: Network) -> bytes:
    """The network as XMLBIF, which has no place for evidence or losses."""
    root = Element("BIF", VERSION="0.3")
    body = SubElement(root, "NETWORK")
    _add(body, "NAME", UNWRITABLE.sub(" ", network.name) or "Network")
    places = [node.at for node in placed(network).nodes if node.at]
    left, top = (min((at[axis] for at in places), default=0) - WIDTH / 2 for axis in (0, 1))
    for node, (x, y) in zip(network.nodes, places, strict=True):
        variable = SubElement(body, "VARIABLE", TYPE="nature")
        _add(variable, "NAME", node.name)
        _add(variable, "OUTCOME", *node.states)
        position = round((x - left) * PIXELS), round((y - top) * PIXELS)
        _add(variable, "PROPERTY", f"position = {position}")
    for node in network.nodes:
        definition = SubElement(body, "DEFINITION")
        _add(definition, "FOR", node.name)
        _add(definition, "GIVEN", *node.parents)
        _add(definition, "TABLE", " ".join(str(p) for row in node.rows for p in row))
    indent(root)
    return tostring(root, "UTF-8", xml_declaration=True) + b"\n"


def _texts(element: Element, *tags: str) -> list[str]:
    return [(child.text or "").strip() for child in element if child.tag in tags]


def _text(element: Element, tag: str) -> str:
    return element.findtext(tag, "").strip()


def _add(element: Element, tag: str, *texts: str) -> None:
    for text in texts:
        SubElement(element, tag).text = text
