from channels_app.models import Chat
from tenants.accounts.staff import change_role
from tenants.models import Role
from tests.dashboard.staff import Staff, hire
from tests.isolation.routes import all_of, walks


@walks("admin/drafts/<int:pk>/")
def test_a_draft_is_written_only_for_someone_who_may_answer_the_chat(
    client, owner, aurora, rival, theirs, whatsapp, model
):
    before, path = all_of(rival), f"drafts/{theirs[Chat].pk}/"
    assert owner.press(path).status_code == 404
    assert owner.press(path, _clinic=rival.clinic.pk).status_code == 403
    assert client.post(f"/admin/{path}").url.startswith("/admin/login/")
    assert all_of(rival) == before

    whatsapp.write("oi")
    doctor, reader = hire(aurora, "helena"), hire(aurora, "leo", Role.READ_ONLY)
    change_role(doctor, Role.PROFESSIONAL, aurora.doctor.pk)
    assert Staff(doctor.user).press(f"drafts/{whatsapp.chat().pk}/").status_code == 404
    assert Staff(reader.user).press(f"drafts/{whatsapp.chat().pk}/").status_code == 403
    assert model.requests == []
