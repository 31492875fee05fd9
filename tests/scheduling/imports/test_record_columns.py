from scheduling.models import HealthPlan, Patient, PatientField
from tenants.models import Label
from tests.scheduling.imports.desk import workbook

CPF, OTHER_CPF = "01234567890", "52998224725"
COLUMNS = ["name", "cpf", "email", "sex", "plan_card_number", "guardian", "notes", "custom_fields", "labels__name"]


def records(*columns):
    return list(Patient.objects.exclude(name="Marina Teles").order_by("pk", "labels__name").values_list(*columns))


def test_every_column_is_read_and_survives_a_download(desk):
    weight = PatientField.objects.create(name="Peso (kg)", kind="number")
    smokes = PatientField.objects.create(name="Fumante?", kind="yes_no")
    headings = ["Nome", "CPF", "CPF (mãe)", "E-mail", "Sexo", "Nº da carteirinha", "Responsável", "Obs."]
    headings += ["PESO KG", "Fumante", "Etiquetas"]
    row = ["Ana Reis", 1234567890, OTHER_CPF, "A@example.com", "F", "0012 3", "Rita", "Surda", 3.125, "Não", "VIP; RN"]
    assert "a@example.com Female 00123" in desk.preview(workbook(Pacientes=[headings, row]))
    desk.press("confirm")
    own = {str(weight.pk): "3.1250", str(smokes.pk): "no"}
    expected = [
        ("Ana Reis", CPF, "a@example.com", "female", "00123", "Rita", "Surda", own, tag) for tag in ("RN", "VIP")
    ]
    assert records(*COLUMNS) == expected
    for language in ("en", "pt-br"):
        desk.staff.browser.cookies["django_language"] = language
        ana = Patient.objects.filter(cpf=CPF)
        sheet = desk.staff.press("scheduling/patient/", action="download", _selected_action=ana.get().pk, index="0")
        ana.delete()
        desk.bring(sheet.content)
        assert records(*COLUMNS) == expected, language


def test_a_cpf_says_who_is_who(desk):
    Patient.objects.create(name="Ana Reis", cpf=CPF)
    rows = f"Nome;CPF\nAna Reis Souza;{CPF}\nAna Reis;{OTHER_CPF}\nLia Reis;{CPF}\n"
    rows += "Rui Paz;123.456.789-00\nEva Luz;00000000000"
    preview = desk.preview(rows)
    assert "The CPF is left out, since Ana Reis already has it." in preview
    assert "“123.456.789-00”, under “CPF”, is left out. This CPF is not valid." in preview
    assert "00000000000" not in preview.partition("Worth a look")[2]
    desk.press("confirm")
    desk.bring(rows)
    without = [(name, "") for name in ("Lia Reis", "Rui Paz", "Eva Luz")]
    assert records("name", "cpf") == [("Ana Reis", CPF), ("Ana Reis", OTHER_CPF), *without]


def test_new_columns_fill_gaps_once_and_are_undone(desk):
    desk.bring("Nome;Celular;Convênio\nAna Reis;11 97777-0001;Amil")
    ana = Patient.objects.get(name="Ana Reis")
    ana.update(name="Ana Reis Souza", email="desk@example.com")
    ana.labels.add(Label.objects.create(name="RN"))
    wider = (
        f"Nome;Celular;CPF;Email;Tags;Convênio;Carteirinha\nAna Reis;11 97777-0001;{CPF};a@example.com;VIP;Unimed;123"
    )
    desk.bring(wider)
    kept = ("desk@example.com", "", HealthPlan.objects.get(name="Amil").pk)
    columns = ["cpf", "labels__name", "email", "plan_card_number", "health_plan"]
    assert records(*columns) == [(CPF, "RN", *kept), (CPF, "VIP", *kept)]
    desk.press("undo")
    assert records(*columns) == [("", "RN", *kept)]
    desk.bring(wider)
    ana.labels.clear()
    desk.bring(wider)
    assert records("cpf", "labels__name") == [(CPF, None)]


def test_a_card_that_a_spreadsheet_rounded_is_not_taken(desk):
    rows = [["Nome", "Carteirinha"], ["Ana Reis", 12345678901234500], ["Lia Reis", "1,23457E+16"]]
    assert desk.bring(workbook(Pacientes=rows)).count("cut digits off") == 2
    assert records("plan_card_number") == [("",), ("",)]
