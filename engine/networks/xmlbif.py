"""Reading and writing XMLBIF 0.3."""

from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from engine.core.errors import InputError
from engine.networks.declarations import PIXELS, Declarations, numbers
from engine.networks.layout import WIDTH, placed
from engine.networks.network import Network
from engine.networks.node import UNWRITABLE


def parse_xmlbif(data: bytes) -> Network:
    try:
        root: Element = fromstring(data)
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are never expanded") from None
    except ParseError as error:
        cause = str(error).partition(":")[0]
        raise InputError(f"line {error.position[0]}: not valid XML: {cause}") from None
    except (LookupError, ValueError):
        raise InputError("line 1: its encoding cannot be read; save it as UTF-8") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].upper()
    network = next(root.iter("NETWORK"), None)
    if network is None:
        raise InputError("this is not XMLBIF: it has no NETWORK element")
    declared = Declarations()
    for variable in network.iterfind("VARIABLE"):
        name, kind = _text(variable, "NAME"), variable.get("TYPE", "nature")
        if kind.lower() in ("decision", "utility"):
            raise InputError(f"node “{name}” is a {kind} node; only chance nodes can be read")
        declared.declare(name, _texts(variable, "OUTCOME", "VALUE"), _texts(variable, "PROPERTY"))
    for definition in *network.iterfind("DEFINITION"), *network.iterfind("PROBABILITY"):
        name = _text(definition, "FOR")
        rows, size = declared.begin_table(name, _texts(definition, "GIVEN"))
        flat = numbers(_text(definition, "TABLE"), rows * size, name)
        declared.set_table(name, tuple(flat[k : k + size] for k in range(0, len(flat), size)))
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
