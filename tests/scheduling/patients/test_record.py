"""The record in the API and in the admin."""

from privacy.models import AuditEntry
from scheduling.models import HealthPlan, Patient, Policy
from scheduling.patients.collecting import fill_in_details
from tenants.models import Label, Role
from tenants.scope import clinic_scope
from tests.dashboard.staff import Staff, errors, hire, page_of, words
from tests.world import make_clinic

CPF = "01234567890"
LIST = "scheduling/patient/"


def test_the_api_writes_reads_and_finds_every_field(api, fields):
    label = api.post("labels", {"name": "VIP"}).json()["id"]
    own = dict(zip(fields.values(), ["Chef", 3.125, "2025-01-02", False, "Google"], strict=True))
    same = {"name": "Ana Reis", "guardian": "Rita Reis", "notes": "Hard of hearing", "labels": [label]}
    typed = {"cpf": "012.345.678-90", "email": "Ana@Example.com", "sex": "F", "plan_card_number": "00 12-3"}
    stored = {"cpf": CPF, "email": "ana@example.com", "sex": "female", "plan_card_number": "00123"}
    ana = api.post("patients", {**same, **typed, "custom_fields": own}).json()
    assert ana == {**ana, **same, **stored, "custom_fields": own}
    for query in [{"cpf": "12.345.678-90"}, {"email": "ANA@example.com"}, {"label": label}]:
        assert api.get("patients", **query).json()["results"] == [ana]
    changed = api.patch(f"patients/{ana['id']}", {"custom_fields": {fields["text"]: None}}).json()
    assert set(changed["custom_fields"]) == set(fields.values()) - {fields["text"]}
    assert changed["labels"] == [label]
    assert api.post("patients", {"name": "Bia", "cpf": CPF}).status_code == 409
    wrong = [{"cpf": "01234567891"}, {"sex": "x"}, {"email": "a@"}, {"custom_fields": {"0": "x"}}]
    for body in [*wrong, *({"custom_fields": {fields[kind]: "x"}} for kind in fields if kind != "text")]:
        assert api.post("patients", {"name": "Bia", **body}).status_code == 400, body


def test_a_fields_values_outlive_its_options_and_go_with_it(api, aurora, fields, owner):
    path, marina = f"patient-fields/{fields['choice']}", f"patients/{aurora.marina.pk}"
    api.patch(marina, {"custom_fields": {fields["choice"]: "google"}})
    assert api.patch(path, {"kind": "number", "options": []}).status_code == 409
    owner.save(f"scheduling/patientfield/{fields['choice']}/change/", options="Rádio\r\nTV")
    owner.save(page_of(aurora.marina), notes="Prefers mornings")
    assert api.get(marina).json()["custom_fields"] == {fields["choice"]: "Google"}
    api.delete(path)
    assert Patient.objects.get().custom_fields == {}


def test_the_clinic_chooses_what_is_collected(api, owner, fields):
    path, own = "clinic/collected-details", f"field_{fields['text']}"
    assert api.get(path).json() == {"private": [], "plan": []}
    assert api.put(path, {"private": ["plan_card_number"]}).status_code == 400
    api.put(path, {"private": ["cpf"]})
    owner.save("scheduling/policy/", collect_for_plan=["plan_card_number", own])
    assert api.get(path).json() == {"private": ["cpf"], "plan": ["plan_card_number", own]}
    owner.save("scheduling/policy/", collect_for_private=[])
    assert Policy.objects.get().collect_for_private == []


def test_the_desk_fills_in_the_form_and_finds_the_patient(owner, aurora, fields):
    typed = dict(
        zip((f"field_{pk}" for pk in fields.values()), ["Chef", "3.125", "2025-01-02", "no", "Google"], strict=True)
    )
    typed |= {"cpf": "012.345.678-90", "email": "m@example.com", "plan_card_number": "XG 445566"}
    owner.save(page_of(aurora.marina), **typed)
    shown = owner.form(page_of(aurora.marina))
    assert {name: shown[name][0] for name in typed} == {**typed, "plan_card_number": "XG445566"}
    for search in ["012.345.678-90", "1234567890", "M@example", "xg 445566"]:
        assert "Marina Teles" in owner.read(LIST, q=search), search
    assert "Marina Teles" in errors(owner.submit(f"{LIST}add/", name="Bia", cpf=CPF))["cpf"]
    assert "not valid" in errors(owner.submit(f"{LIST}add/", name="Bia", cpf="01234567891"))["cpf"]
    reader = Staff(hire(aurora, "rui", Role.READ_ONLY).user)
    assert "Fumante: No" in reader.read(page_of(aurora.marina))


def test_a_page_left_open_keeps_what_a_chat_gave_meanwhile(owner, aurora, fields):
    form = owner.form(page_of(aurora.marina))
    fill_in_details(aurora.marina, {"cpf": CPF, f"field_{fields['text']}": "Chef"}, None)
    owner.post(page_of(aurora.marina), {**form, "notes": "Prefers mornings"})
    stored = Patient.objects.values_list("cpf", "custom_fields", "notes").get()
    assert stored == (CPF, {fields["text"]: "Chef"}, "Prefers mornings")


def test_many_are_labelled_at_once_but_only_the_owner_downloads_them(aurora, owner):
    label, bia = Label.objects.create(name="50% off"), Patient.objects.create(name="Bia Reis")
    desk, reader = (Staff(hire(aurora, role, role).user) for role in (Role.RECEPTIONIST, Role.READ_ONLY))
    everyone = {"_selected_action": bia.pk, "select_across": "1", "index": "0"}
    reader.press(LIST, action=f"add_{label.pk}", **everyone)
    assert not label.patients.exists()
    assert "Patients changed: 2." in words(desk.press(LIST, action=f"add_{label.pk}", **everyone))
    desk.press(LIST, action=f"remove_{label.pk}", _selected_action=bia.pk, index="0")
    assert list(desk.get(LIST, label=label.pk).context["cl"].result_list) == [aurora.marina]
    assert "text/html" in desk.press(LIST, action="download", **everyone)["Content-Type"]
    assert "Bia Reis" in owner.press(LIST, action="download", **everyone).text
    assert AuditEntry.objects.filter(action="exported").count() == 2


def test_a_claimed_cpf_points_at_the_duplicate_and_two_cpfs_are_two_people(owner, aurora):
    holder = Patient.objects.create(name="M. Teles Souza", cpf=CPF)
    namesake = Patient.objects.create(name="M. Teles Souza", cpf="52998224725")
    fill_in_details(aurora.marina, {"cpf": CPF}, None)
    assert list(owner.get(f"{LIST}{holder.pk}/merge/").context["candidates"]) == [aurora.marina]
    assert "The CPFs differ" in owner.read(f"{LIST}{holder.pk}/merge/", other=namesake.pk)


def test_a_merge_gives_no_card_of_another_plan(owner, aurora):
    aurora.marina.update(health_plan=HealthPlan.objects.create(name="Amil"))
    twin = Patient.objects.create(
        name="M", health_plan=HealthPlan.objects.create(name="Unimed"), plan_card_number="123"
    )
    owner.press(f"{LIST}{aurora.marina.pk}/merge/?other={twin.pk}")
    assert Patient.objects.get().plan_card_number == ""


def test_a_clinic_outside_brazil_is_shown_no_cpf(clock):
    maple = make_clinic("Maple", timezone="America/New_York", language="en")
    staff = Staff(maple.owner)
    with clinic_scope(maple.clinic):
        paths = [LIST, page_of(maple.marina), f"{LIST}{maple.marina.pk}/merge/", "scheduling/policy/"]
    assert [path for path in paths if "CPF" in staff.read(path)] == []
