"""The parts of the catalog's pages that are scripts."""

from playwright.sync_api import expect


def test_the_grid_and_a_long_list_save_what_was_ticked(desk):
    api, page = desk.log_in_to_new_clinic(), desk.page
    exams = [f"{kind} {number};{kind};20" for kind in ("Ultrassom", "Ressonância") for number in range(7)]
    api("POST", "catalog/import", {"csv": "\n".join(["Exame;Categoria;Duração", *exams])})
    doctor = api("POST", "professionals", {"name": "Dra. Helena"})["id"]
    api("POST", "health-plans", {"name": "Unimed"})

    desk.open(f"scheduling/professional/{doctor}/change/")
    page.fill(".b-checkboxes [type=search]", "ressonancia")
    page.click("[data-ticks=all]")
    page.click("[name=_save]")
    expect(page.locator("#result_list")).to_contain_text("Ressonância (7)")

    desk.open("scheduling/coverage/")
    page.get_by_role("checkbox", name="Ultrassom Unimed").check()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    with page.expect_navigation():
        page.click("#ticks_form button")
    assert len(api("GET", "coverage")["results"]) == 6
