import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tenants.models import Clinic
from tests.world import Api


def create(capsys, *arguments):
    call_command("create_clinic", *arguments, "--json")
    return json.loads(capsys.readouterr().out)


def test_the_printed_key_and_password_work_and_only_their_hashes_are_kept(clock, capsys, client):
    made = create(capsys, "Maple Clinic", "--timezone", "america/new_york", "--language", "en_US")
    clinic = Clinic.objects.get(pk=made["id"])
    assert (clinic.timezone, clinic.language, clinic.country) == ("America/New_York", "en", "US")
    assert client.login(username=made["username"], password=made["password"])
    patient = Api(made["api_key"]).post("patients", {"name": "Sam Lee", "phone": "(212) 555-0142"})
    assert patient.json()["phone"] == "+12125550142"
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM tenants_apikey")
        assert made["api_key"] not in str(cursor.fetchall())


def test_two_clinics_with_one_name_get_their_own_accounts(clock, capsys):
    assert [create(capsys, "Clínica Sol")["username"] for _ in range(2)] == ["clinica-sol", "clinica-sol-2"]


@pytest.mark.parametrize(("option", "cause"), [("--timezone", "Unknown time zone"), ("--language", "Unknown language")])
def test_a_bad_option_is_named_and_nothing_is_made(clock, option, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("create_clinic", "Sol", option, "Marte")
    assert not Clinic.objects.exists()
