"""On the phone too, a change needs the caller's yes."""

import pytest

from tenants.attention import open_items
from tests.agents.voice.line import proposal_in
from tests.clock import march
from tests.helpers import attention, booked

MARINA_TELES = {"patient_name": "Marina Teles", "birth_date": "1990-05-17"}


@pytest.fixture
def call(aurora, line):
    aurora.book(march(12, 15), notify=False)
    call = line.ring()
    call.say("Sim, quero cancelar.")
    call.tool("list_my_visits", **MARINA_TELES)
    call.read_back = call.tool("cancel_appointment")
    return call


@pytest.mark.parametrize(
    "saying", [["Não, não cancela!"], ["Sim.", "Não, espera."], ["Qual é o dia mesmo?"], ["Sim, a de sexta."], []]
)
def test_what_is_no_yes_changes_nothing_and_a_later_yes_does(call, saying):
    assert "ainda não alterei nada" in call.agree(call.read_back, saying)
    assert booked() == [march(12, 15)]
    call.agree(call.read_back, ["Pode cancelar, sim, querida."])
    call.end(said=["Não, só isso."])
    assert booked() == []
    assert attention() == []


@pytest.mark.parametrize(("saying", "flags"), [("Não, não cancela!", ["check_call"]), ("Isso, pode.", [])])
def test_with_no_live_transcript_the_report_is_checked(call, saying, flags):
    call.has_live_transcript = False
    call.agree(call.read_back, [saying])
    assert booked() == []
    call.end()
    call.end()
    assert attention() == flags
    assert all("cancelar Consulta" in item.detail for item in open_items())


@pytest.mark.parametrize(("saying", "flags"), [("Não, não cancela!", ["check_call"]), ("Pode.", [])])
def test_a_report_with_only_a_text_transcript_is_checked_by_the_answer_to_the_read_back(call, saying, flags):
    call.has_live_transcript, aloud = False, call.last["message"]["content"]
    call.tool("confirm_change", proposal_id=proposal_in(call.read_back))
    transcript = f"AI: É a Marina?\nUser: Sim.\nAI: {aloud}\nUser: {saying}\nAI: Pronto.\nUser: Ok."
    call.send("end-of-call-report", endedReason="customer-ended-call", artifact={"transcript": transcript})
    assert attention() == flags
