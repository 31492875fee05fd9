import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from agents.models import Assistant
from agents.presets import preset_choices
from agents.receptionist.prompt import RULES
from scheduling.models import Service
from tenants.models import Clinic, User
from tenants.scope import clinic_scope
from tests.dashboard.staff import Staff

PRESETS = ["aesthetics", "dental", "general-practice", "home-services", "imaging", "therapy"]


@pytest.mark.parametrize("language", ["pt-BR", "en"])
def test_each_preset_brings_valid_services_questions_and_rules(clock, language):
    assert [key for key, _name in preset_choices()] == PRESETS
    rules = set()
    for preset in PRESETS:
        call_command(
            "create_clinic", preset, "--json", language=language, preset=preset.upper(), stdout=(out := StringIO())
        )
        with clinic_scope(Clinic.objects.get(pk=json.loads(out.getvalue())["id"])):
            for service in Service.objects.all():
                service.clean_fields()
            assert Service.objects.exclude(intake="").exists(), preset
            rules.add(Assistant.current().instructions)
    assert len(rules - {""}) == len(PRESETS)


def test_the_operator_chooses_one_when_making_a_clinic(aurora):
    operator = Staff(User.objects.create_superuser("operator"))
    operator.submit("tenants/clinic/add/", name="Sorriso", preset="dental")
    with clinic_scope(Clinic.objects.get(name="Sorriso")):
        assert "Limpeza" in Service.objects.values_list("name", flat=True)
    assert Service.objects.count() == 1


def test_an_unknown_preset_names_the_known_ones_and_makes_no_clinic(clock):
    with pytest.raises(CommandError, match="dental, general-practice"):
        call_command("create_clinic", "Pets", preset="vet")
    assert not Clinic.objects.exists()


def test_the_fixed_prompt_names_no_trade():
    assert [word for word in ("doctor", "dent", "therap", "exam", "prescri", "medicine") if word in RULES] == []
