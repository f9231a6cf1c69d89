"""Reading GeNIe's XDSL."""

from xml.etree.ElementTree import Element

from engine.core.errors import InputError
from engine.networks.declarations import Declarations, numbers, other_kind, pixels
from engine.networks.network import Network

_KINDS = {"NOISYMAX": "noisy-MAX", "NOISYADDER": "noisy-adder", "MAU": "multi-attribute utility"}


def parse_xdsl(root: Element) -> Network:
    """The network under a root from `xml_tree`."""
    if root.find("DYNAMIC") is not None:
        raise InputError("this is a dynamic network; unroll it in GeNIe, and save the result")
    declared, nodes = Declarations(), {}
    for node in root.iterfind("NODES/*"):
        name = node.get("id", "")
        if node.tag not in ("CPT", "DETERMINISTIC"):
            raise other_kind(name, _KINDS.get(node.tag, node.tag.lower()))
        declared.declare(name, [state.get("id", "") for state in node.iterfind("STATE")])
        nodes[name] = node
    for name, node in nodes.items():
        rows, size = declared.begin_table(name, node.findtext("PARENTS", "").split())
        if node.tag == "CPT":
            declared.set_rows(name, numbers(node.findtext("PROBABILITIES", ""), rows * size, name))
            continue
        results = node.findtext("RESULTINGSTATES", "").split()
        if len(results) != rows:
            raise InputError(f"node “{name}”: {rows:,} states are needed, not {len(results):,}")
        certain = map(declared.node(name).state_index, results)
        declared.set_rows(name, tuple(float(k == one) for one in certain for k in range(size)))
    for drawn in root.iterfind("EXTENSIONS/GENIE//NODE"):
        if (name := drawn.get("id", "")) in nodes:
            declared.label(name, drawn.findtext("NAME", ""))
            if len(box := pixels(drawn.findtext("POSITION", "").split())) == 4:
                left, top, right, _ = box
                declared.place(name, ((left + right) / 2, top))
    genie = root.find("EXTENSIONS/GENIE")
    return declared.network(("" if genie is None else genie.get("name")) or root.get("id", ""))
