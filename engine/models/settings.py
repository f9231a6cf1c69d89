"""A model from settings that a user has typed."""

import msgspec

from engine.core.errors import InputError, plain
from engine.models import AnyModel


def checked_model(kind: type[AnyModel], fields: dict[str, object]) -> AnyModel:
    """A model whose settings are held to their types and bounds, as those in a file are."""
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(plain(error)) from None
