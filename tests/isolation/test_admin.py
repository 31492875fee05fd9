"""What the walks of the admin's models do not reach: Django's own routes, actions, and ids that are not in the path."""

from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.test import RequestFactory

from channels_app.models import Chat, Contact
from scheduling.models import Appointment, Patient, Professional, Service
from tenants.models import User
from tests.dashboard.rows import paths, site_paths
from tests.dashboard.staff import PASSWORD
from tests.isolation.routes import all_of, every_route, shows_the_rival, walks

ON_SITE = "admin/r/<path:content_type_id>/<path:object_id>/"
SHORT_FORMS = [route for route in every_route() if route.endswith("/<path:object_id>/") and route != ON_SITE]


@walks(*SHORT_FORMS)
def test_a_rows_short_address_only_leads_to_its_guarded_page(client, owner, theirs):
    for row in theirs.values():
        path = f"/admin/{paths(row, of_the_row=False)[0]}{row.pk}/"
        answer = owner.browser.get(path)
        assert answer.status_code == 403 or (answer.url, answer.text) == (f"{path}change/", ""), path
        assert client.get(path).url.startswith("/admin/login/")


@walks(ON_SITE, *(route for route in every_route() if route.startswith("admin/(?P<")))
@walks("admin/search/", "admin/autocomplete/", "admin/jsi18n/", "admin/password_change/", "admin/password_change/done/")
def test_djangos_own_pages_show_and_change_nothing_of_another_clinic(client, owner, their_owner, aurora, rival, theirs):
    patients = "autocomplete/?app_label=scheduling&model_name=appointment&field_name=patient&term=Zebedeu"
    statuses = {
        f"r/{ContentType.objects.get_for_model(Patient).pk}/{theirs[Patient].pk}/": 404,
        "scheduling/": 302,
        "nothing": 404,
        "search/?s=Zebede&extended=1": 404,
        **dict.fromkeys([patients, "jsi18n/", "password_change/done/"], 200),
    }
    for path, status in statuses.items():
        page = owner.browser.get(f"/admin/{path}")
        assert (page.status_code, shows_the_rival(page)) == (status, False), path
        assert client.get(f"/admin/{path}").url.startswith("/admin/login/"), path
    assert shows_the_rival(their_owner.browser.get(f"/admin/{patients}"))

    new = {"old_password": aurora.password, "new_password1": PASSWORD, "new_password2": PASSWORD}
    owner.press("password_change/", **new, user=rival.owner.pk, username=rival.owner.username)
    assert [User.objects.get(pk=each.owner.pk).check_password(PASSWORD) for each in (aurora, rival)] == [True, False]


def test_no_page_of_the_site_can_be_asked_for_in_another_clinics_name(owner, their_owner, rival):
    for path in site_paths():
        assert owner.get(path, _clinic=rival.clinic.pk).status_code == 403, path
    assert shows_the_rival(their_owner.get(_clinic=rival.clinic.pk))


def test_no_list_action_reaches_another_clinics_rows(owner, aurora, rival, theirs):
    """No list has an action today. Any that gets one is tried, and so is Django's deletion, which is turned off."""
    request, before = RequestFactory().get("/"), all_of(rival)
    request.user = aurora.owner
    offered = [(model, name) for model in theirs for name in admin.site.get_model_admin(model).get_actions(request)]
    for model, action in [*offered, (Patient, "delete_selected")]:
        path, chosen = paths(theirs[model], of_the_row=False)[0], {"_selected_action": theirs[model].pk}
        for more in ({}, {"post": "yes"}, {"post": "yes", "select_across": 1}):
            assert not shows_the_rival(owner.press(path, action=action, **chosen, **more)), (path, action)
    assert all_of(rival) == before


def pages_with_a_second_id(rows, named):
    """Pages about `rows`, whose query names a row of `named`."""
    patient = f"scheduling/patient/{rows[Patient].pk}"
    return [
        (f"{patient}/merge/", {"other": named[Patient].pk}),
        (f"{patient}/book/", {"service": named[Service].pk, "professional": named[Professional].pk}),
        ("scheduling/patient/add/", {"contact": named[Contact].pk}),
        ("scheduling/appointment/add/", {"patient": named[Patient].pk, "professional": named[Professional].pk}),
        ("scheduling/appointment/agenda/events/", {"day": "2026-03-12", "only": named[Professional].pk}),
        ("scheduling/appointment/agenda/print/", {"day": "2026-03-12", "only": named[Professional].pk}),
    ]


def presses_with_a_second_id(rows, named):
    doctor, at = named[Professional].pk, "2026-03-13T10:00"
    return [
        (f"scheduling/appointment/{rows[Appointment].pk}/drag/", {"professional": doctor, "starts_at": at}),
        (
            f"scheduling/patient/{rows[Patient].pk}/book/",
            {"service": named[Service].pk, "slot": f"{doctor} {at[:-2]}30"},
        ),
        (f"channels_app/chat/{rows[Chat].pk}/assign/", {"assignee": named[User].pk}),
        ("scheduling/timeoff/today/", {"professional": doctor, "absent": "1"}),
    ]


def test_another_clinics_id_in_a_query_or_a_button_is_not_followed(owner, their_owner, aurora, rival, ours, theirs):
    before = all_of(rival)
    for path, query in pages_with_a_second_id(ours, theirs):
        assert not shows_the_rival(owner.get(path, **query)), path
    for path, fields in presses_with_a_second_id(ours, theirs):
        ours_before = without_the_trail(all_of(aurora))
        assert not shows_the_rival(owner.press(path, **fields)), path
        assert without_the_trail(all_of(aurora)) == ours_before, path
    assert all_of(rival) == before

    for path, query in pages_with_a_second_id(theirs, theirs):
        assert "Zebedeu" in their_owner.get(path, **query).text, path
    for path, fields in presses_with_a_second_id(theirs, theirs):
        before = without_the_trail(all_of(rival))
        their_owner.press(path, **fields)
        assert without_the_trail(all_of(rival)) != before, path


def without_the_trail(tables):
    """The tables without the audit trail, which notes each look."""
    return {table: rows for table, rows in tables.items() if table != "privacy_auditentry"}
