import io
import re

import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tenants.models import Install
from tenants.tasks import mail_reset_link
from tests.dashboard.staff import errors

PAGE = "tenants/install/"


def picture(size=(900, 100), tail=b""):
    Image.new("RGB", size, "purple").save(file := io.BytesIO(), "PNG")
    return SimpleUploadedFile("logo.png", file.getvalue() + tail)


def logo_on(page):
    return re.search(r'<img src="(/logo/\w+\.png)"', page.text)[1]


def test_staff_see_the_operators_name_and_logo_wherever_they_come_in(operator, owner, client, settings):
    operator.save(PAGE, name="Recepta", new_logo=picture(tail=b"<script>"))
    for page in (owner.get(), client.get("/admin/login/")):
        assert "Recepta" in page.text
        assert "Balcão" not in page.text
        logo = client.get(logo_on(page))
        assert logo["Content-Type"] == "image/png"
        assert b"<script>" not in logo.content
    assert Image.open(io.BytesIO(logo.content)).size == (256, 128)
    settings.EMAIL_IS_SET_UP, owner.user.email = True, "dona@aurora.example"
    owner.user.save()
    mail_reset_link(owner.user.pk, "en")
    assert mail.outbox[0].subject == "A new password for Recepta"


def test_a_stale_page_keeps_the_brand_and_emptying_it_brings_ours_back(operator):
    stale = operator.form(PAGE)
    operator.save(PAGE, name="Recepta", colour="#7c3aed", new_logo=picture())
    page = operator.post(PAGE, {**stale, "sending_suspended": "on"})
    assert "Recepta" in page.text
    assert logo_on(page)
    page = operator.save(PAGE, name="", colour="", removes_logo="on")
    assert "/logo/" not in page.text
    assert "--color-primary-600: oklch(53%" in page.text


@pytest.mark.parametrize("colour", ["#ffff00", "#ffffff", "#000000", "#00FF00"])
def test_white_text_is_readable_on_any_colour(operator, colour):
    shade = re.search(r"--color-primary-600: #(\w{6})", operator.save(PAGE, colour=colour).text)[1]
    linear = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(shade)]
    luminance = sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))
    assert 1.05 / (luminance + 0.05) > 5


def test_what_cannot_be_shown_is_refused_and_nothing_is_saved(operator):
    svg = SimpleUploadedFile("logo.png", b'<svg xmlns="http://www.w3.org/2000/svg"></svg>')
    cut_short = SimpleUploadedFile("logo.png", picture().read()[:80])
    for logo in (svg, cut_short, picture(tail=bytes(1024 * 1024))):
        assert set(errors(operator.submit(PAGE, name="Recepta", new_logo=logo))) == {"new_logo"}
    assert set(errors(operator.submit(PAGE, colour="red;}"))) == {"colour"}
    assert not Install.objects.exclude(name="").exists()
