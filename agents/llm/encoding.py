"""A request's JSON. Its tools are most of the work and the same every time, so each is encoded once."""

from functools import cached_property
from typing import Any

from pydantic_core import to_json


class Declaration(dict[str, Any]):
    """A tool as the model is told of it. It never changes, so it may be the key of a cache."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    @cached_property
    def json(self) -> bytes:
        return to_json(self)


def encoded(body: dict[str, Any]) -> bytes:
    if "tools" not in body:
        return to_json(body)
    rest = to_json({name: value for name, value in body.items() if name != "tools"})
    return b'%b,"tools":[%b]}' % (rest.removesuffix(b"}"), b",".join(tool.json for tool in body["tools"]))
