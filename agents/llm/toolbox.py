"""Typed tools, as a model is told of them and as its calls are read. Chat, the staff assistant and calls share them."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ValidationError, model_validator

from agents.llm.encoding import Declaration


class ToolError(Exception):
    """An error whose text goes back to the model as the tool call's result."""

    def __init__(self, text: str, *, may_pass: bool = False) -> None:
        """With `may_pass`, nothing is lost if the answer's other calls go ahead without this one."""
        super().__init__(text)
        self.may_pass = may_pass


class InvalidArguments(ToolError):
    def __init__(self, error: ValidationError) -> None:
        problems = {".".join(map(str, found["loc"])) or "arguments": found["msg"] for found in error.errors()}
        self.names = list(problems)
        super().__init__("Invalid arguments. " + "; ".join(f"{name}: {text}" for name, text in problems.items()))


class Arguments(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _blank_means_left_out(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value not in ("", None)}


class Tool(Arguments):
    """Its docstring and its fields' descriptions are what the model reads."""

    name: ClassVar[str]


AnyTool = TypeVar("AnyTool", bound=Tool)


class Toolbox(Generic[AnyTool]):
    def __init__(self, tools: Iterable[type[AnyTool]], *, without: frozenset[str] = frozenset()) -> None:
        """The model is not told of the tools and the optional arguments named in `without`."""
        self.by_name, self.without = {tool.name: tool for tool in tools}, without

    def plus(self, tool: type[AnyTool]) -> "Toolbox[AnyTool]":
        return Toolbox([*self.by_name.values(), tool], without=self.without)

    @cached_property
    def declarations(self) -> list[Declaration]:
        return [declaration(tool, self.without) for name, tool in self.by_name.items() if name not in self.without]

    def parse(self, name: str, arguments: str) -> AnyTool:
        if name not in self.by_name:
            raise ToolError(f"No such tool. The tools are: {', '.join(self.by_name)}.")
        try:
            return self.by_name[name].model_validate_json(arguments.strip() or "{}")
        except ValidationError as error:
            raise InvalidArguments(error) from error


@cache
def declaration(tool: type[Tool], without: frozenset[str] = frozenset()) -> Declaration:
    schema = tool.model_json_schema()
    parameters = _plain(schema, schema.get("$defs", {}), without)
    parameters.pop("description", None)
    return Declaration(
        type="function", function={"name": tool.name, "description": tool.__doc__, "parameters": parameters}
    )


def _plain(schema: dict[str, Any], definitions: dict[str, Any], without: frozenset[str]) -> dict[str, Any]:
    """The part of JSON Schema that every server takes: one type for a value, no references, and enums of text only.

    An optional argument is left out of `required`, and so is an empty `required`. Pydantic checks the rest.
    """
    schema = {**schema.get("anyOf", [{}])[0], **schema}
    schema = {**definitions.get(schema.get("$ref", "").rpartition("/")[2], {}), **schema}
    kept = ["type", "description", "required", *(["enum"] if schema.get("type") == "string" else [])]
    plain = {key: schema[key] for key in kept if key in schema}
    if "items" in schema:
        plain["items"] = _plain(schema["items"], definitions, without)
    if "properties" in schema:
        wanted = (name for name in schema["properties"] if name not in without)
        plain["properties"] = {name: _plain(schema["properties"][name], definitions, without) for name in wanted}
    return plain
