"""A model from its text, as `--model` takes it."""

from engine.core.errors import InputError
from engine.models import MODELS, AnyModel
from engine.models.settings import checked_model


def parse_model(text: str) -> AnyModel:
    """Read `KIND[,SETTING=VALUE]...`. A setting with several numbers has colons between them."""
    kind, *settings = (part.strip() for part in text.lower().split(","))
    if kind not in MODELS:
        raise InputError(f"there is no model “{kind}”; there are {', '.join(MODELS)}")
    known = MODELS[kind].__struct_fields__
    fields: dict[str, object] = {}
    for name, _, value in (map(str.strip, setting.partition("=")) for setting in settings):
        if name not in known:
            raise InputError(f"{kind} has no setting “{name}”; it has {', '.join(known) or 'none'}")
        fields[name] = parse_setting(value)
    return checked_model(MODELS[kind], fields)


def parse_setting(text: str) -> str | list[str] | None:
    """A setting's value, as `checked_model` takes it."""
    return None if text == "auto" else text.split(":") if ":" in text else text
