from tenants.models import AttentionItem
from tests.dashboard.staff import errors

ASSISTANT = "agents/assistant/"


def test_a_budget_warns_and_then_the_reader_answers_until_the_month_ends(whatsapp, priced, owner, clock):
    owner.save(ASSISTANT, monthly_budget="0.55")
    priced.will("Pois não.", "Claro.", "De volta.")
    assert "Pois não." in whatsapp.say("uma dúvida")
    assert "Most of this month's budget" in owner.read()
    assert "Claro." in whatsapp.say("outra dúvida")
    assert "The budget is spent" in owner.read()
    assert "1. Marcar um horário" in whatsapp.say("mais uma dúvida")

    clock.shift(days=22)
    assert "De volta." in whatsapp.say("uma dúvida")
    assert not AttentionItem.objects.filter(kind="budget_spent", resolved_at=None).exists()


def test_raising_a_spent_budget_brings_the_model_back(whatsapp, priced, owner):
    owner.save(ASSISTANT, monthly_budget="0.10")
    priced.will("Pois não.", "Claro.")
    whatsapp.say("uma dúvida")
    owner.save(ASSISTANT, monthly_budget="50")
    assert "Claro." in whatsapp.say("outra dúvida")
    assert "budget" not in owner.read()


def test_a_budget_with_no_prices_is_refused(owner, model):
    assert "prices" in errors(owner.submit(ASSISTANT, monthly_budget="10"))["monthly_budget"]


def test_the_assistants_page_previews_the_prompt_with_its_tone_and_rules(owner):
    warm = owner.read(ASSISTANT).partition("See what the model is told")[2]
    owner.save(ASSISTANT, tone="formal", instructions="Nunca ofereça sábados.")
    formal = owner.read(ASSISTANT).partition("See what the model is told")[2]
    assert "Nunca ofereça sábados." in formal
    assert "formal" in formal.lower()
    assert "formal" not in warm.lower()
