"""From a file's text to its XML elements."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from engine.core.errors import InputError


def xml_tree(text: str) -> Element:
    """The root element. Every tag is in capitals and has no namespace."""
    try:
        root: Element = fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are never expanded") from None
    except ParseError as error:
        cause = str(error).partition(":")[0]
        raise InputError(f"line {error.position[0]}: not valid XML: {cause}") from None
    except UnicodeError:
        raise InputError("its encoding cannot be read; save it as UTF-8") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].upper()
    return root
