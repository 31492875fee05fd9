import pytest
from openai import pydantic_function_tool

from agents.llm.toolbox import Toolbox, _trimmed
from agents.receptionist.tools import TOOLS
from agents.staff.tools import CHANGES, LOOKUPS

STAFF_TOOLS = {**CHANGES, **{tool.name: tool for tool in LOOKUPS}}


@pytest.mark.parametrize("tools", [TOOLS, STAFF_TOOLS], ids=["receptionist", "staff"])
def test_every_tool_is_declared_as_openais_own_sdk_would(tools):
    theirs = [_trimmed(pydantic_function_tool(tool, name=name)) for name, tool in tools.items()]
    for declared in theirs:
        del declared["function"]["parameters"]["description"]  # the function's own says the same
    assert Toolbox(tools.items()).declarations == theirs
