from playwright.sync_api import expect


def test_the_checklist_takes_an_empty_clinic_to_its_first_booking(desk):
    api, page = desk.log_in_to_new_clinic(), desk.page
    expect(page.locator("#setup")).to_contain_text("0 / 7")
    assert desk.barriers() == []
    page.click("#step-preset button")

    page.click("#step-professional a")
    assert desk.barriers() == []
    page.fill("#id_name", "Dra. Helena")
    page.click("[name=_save]")
    expect(page.locator("#setup")).to_contain_text("2 / 7")

    page.click("#step-try-it a")
    desk.book_in_try_it("Ana Lima", service="Consulta")
    assert desk.barriers() == []
    assert len(api("GET", "appointments")["results"]) == 1

    desk.open("setup/")
    expect(page.locator("#step-try-it")).to_contain_text("Feito")
    for path in ("reports/", "agents/assistant/"):
        desk.open(path)
        assert desk.barriers() == []


def test_choosing_a_provider_fills_in_its_address_and_the_test_answers_each_time(desk):
    desk.log_in_to_new_clinic()
    page = desk.page
    desk.open("agents/assistant/")
    page.select_option("#id_provider", label="Azure OpenAI")
    expect(page.locator("#id_base_url")).to_have_value("https://YOUR-RESOURCE.openai.azure.com/openai/v1")
    for _ in range(2):
        page.click("#test-models")
        expect(page.locator("#model-verdicts")).to_contain_text("recurso do Azure")
    assert desk.barriers() == []

    page.fill("#id_base_url", "http://127.0.0.1:1/v1")
    page.select_option("#id_provider", "another")
    expect(page.locator("#id_base_url")).to_have_value("http://127.0.0.1:1/v1")
    page.click("[name=_save]")
    page.fill("#id_api_key", "its-key")
    page.select_option("#id_provider", "")
    expect(page.locator("#id_api_key")).to_have_value("")
    expect(page.locator("#id_base_url")).to_have_value("")
