"""A set of typed tools, as a model is told of them and as its calls are read."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from agents.receptionist.arguments import ToolError

AnyTool = TypeVar("AnyTool", bound=BaseModel)


class Toolbox(Generic[AnyTool]):
    def __init__(self, tools: Iterable[tuple[str, type[AnyTool]]], *, without: frozenset[str] = frozenset()) -> None:
        """The model is not told of the optional arguments in `without`."""
        self.by_name, self.without = dict(tools), without

    @cached_property
    def declarations(self) -> list[dict[str, Any]]:
        return [_declaration(name, tool, self.without) for name, tool in self.by_name.items()]

    def parse(self, name: str, arguments: str) -> AnyTool:
        if name not in self.by_name:
            raise ToolError(f"No such tool. The tools are: {', '.join(self.by_name)}.")
        try:
            return self.by_name[name].model_validate_json(arguments.strip() or "{}")
        except ValidationError as error:
            problems = [
                f"{'.'.join(map(str, found['loc'])) or 'arguments'}: {found['msg']}" for found in error.errors()
            ]
            raise ToolError("Invalid arguments. " + "; ".join(problems)) from error


def _trimmed(schema: Any) -> Any:
    """The schema without pydantic's titles and defaults, which cost tokens and which strict mode may refuse."""
    if isinstance(schema, list):
        return [_trimmed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {key: _trimmed(value) for key, value in schema.items() if key not in ("title", "default")}
    match kept.get("anyOf"):
        case [{"type": str(kind)} as given, {"type": "null"}]:
            del kept["anyOf"]
            return {
                **given,
                "type": [kind, "null"],
                **({"enum": [*given["enum"], None]} if "enum" in given else {}),
                **kept,
            }
    return kept


@cache
def _declaration(name: str, tool: type[BaseModel], without: frozenset[str]) -> dict[str, Any]:
    schema = _trimmed(tool.model_json_schema())
    arguments = {key: value for key, value in schema["properties"].items() if key not in without}
    # Strict mode wants every argument given, if only as null, and no other.
    parameters = {"properties": arguments, "required": list(arguments), "type": "object", "additionalProperties": False}
    function = {"name": name, "strict": True, "parameters": parameters, "description": tool.__doc__}
    return {"type": "function", "function": function}
