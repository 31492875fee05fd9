from playwright.sync_api import expect

from tests.browser.pages import SCRIPT

ROWS = f"""Relatório de pacientes;;
Nome;Telefone;Nascimento
João Conceição;(11) 95555-0111;02/01/1985
{SCRIPT};11955550112;
Inês Gonçalves;5,51196E+12;07/08/1972
"""


def test_a_spreadsheet_is_previewed_and_imported_once(desk):
    api, page = desk.log_in_to_new_clinic(), desk.page

    def send():
        desk.open("scheduling/import/add/")
        assert desk.barriers() == []
        page.set_input_files("#id_file", {"name": "lista.csv", "mimeType": "text/csv", "buffer": ROWS.encode("cp1252")})
        page.click("#import_form button")
        expect(page.locator("#counts")).to_be_visible(timeout=20_000)

    send()
    expect(page.locator("#sample")).to_contain_text(SCRIPT)
    expect(page.locator("#sample")).to_contain_text("2 jan 1985", ignore_case=True)
    expect(page.locator("#problems")).to_contain_text("Linha 5")
    assert desk.barriers() == []
    assert api("GET", "patients")["results"] == []

    page.press("#confirm", "Enter")
    expect(page.get_by_role("heading", name="Importado")).to_be_visible(timeout=20_000)
    assert [patient["name"] for patient in api("GET", "patients")["results"]] == ["João Conceição", SCRIPT]

    send()
    expect(page.locator("#counts")).to_contain_text("Já no cadastro: 2")
