"""Checks settings before any work, and names what is wrong."""

from collections.abc import Mapping
from typing import Any, get_args

import pydantic

from keras_tgeacm.errors import UserError, unknown_name


class Section(pydantic.BaseModel):
    """A group of settings. Unknown names are mistakes."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def validate[SectionT: pydantic.BaseModel](
    section: type[SectionT], values: Mapping[str, Any], prefix: str = ""
) -> SectionT:
    """Builds `section`, or raises a UserError about its first bad setting."""
    try:
        return section.model_validate(values)
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
    path = [str(part) for part in problem["loc"]]
    name = prefix + ".".join(path)
    if problem["type"] == "extra_forbidden":
        raise UserError(unknown_name("setting", name, _names(section, prefix)))
    if problem["type"] == "literal_error":
        field: Any = section
        for part in path:
            field = field.model_fields[part].annotation
        raise UserError(unknown_name(name, str(problem["input"]), map(str, get_args(field))))
    reason = problem["msg"].removeprefix("Value error, ")
    if not path or problem["type"] == "missing" or isinstance(problem["input"], dict):
        raise UserError(f"setting {name}: {reason}" if name else reason)
    raise UserError(f"setting {name} cannot be {problem['input']!r}: {reason}")


def _names(section: type[pydantic.BaseModel], prefix: str) -> list[str]:
    names = []
    for name, field in section.model_fields.items():
        inner = field.annotation
        if isinstance(inner, type) and issubclass(inner, pydantic.BaseModel):
            names += _names(inner, f"{prefix}{name}.")
        else:
            names.append(prefix + name)
    return names
