import pytest
from jsonschema import Draft202012Validator

from agents.llm.toolbox import Toolbox
from agents.receptionist.tools import TOOLS
from agents.staff.tools import CHANGES, LOOKUPS
from agents.voice.tools import TOOLBOX
from tests.fakes.model_servers import Gemini, Groq

TOOLBOXES = {"receptionist": Toolbox(TOOLS.values()), "staff": Toolbox([*CHANGES.values(), *LOOKUPS]), "phone": TOOLBOX}


@pytest.mark.parametrize("name", TOOLBOXES)
def test_every_tool_has_a_schema_that_the_fussiest_servers_take(name):
    toolbox = TOOLBOXES[name]
    for server in (Gemini(), Groq()):
        server.check({"messages": [{"role": "system"}], "tools": toolbox.declarations})
    for tool, declared in zip(toolbox.by_name.values(), toolbox.declarations, strict=True):
        schema = declared["function"]["parameters"]
        Draft202012Validator.check_schema(schema)
        assert list(schema["properties"]) == list(tool.model_fields)
        assert schema.get("required", []) == [name for name, field in tool.model_fields.items() if field.is_required()]


def test_a_null_or_empty_argument_counts_as_left_out():
    tool = TOOLBOXES["receptionist"].parse("find_times", '{"service_id": null, "date_from": "", "squeeze_in": false}')
    assert tool.model_fields_set == {"squeeze_in"}
