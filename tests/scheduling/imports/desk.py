"""An owner at the Imports page."""

import io

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile

from scheduling.models import Appointment, Import, Patient
from tests.dashboard.staff import words

VISITS = "Paciente;Celular;Data;Hora;Profissional;Situação\n"


class ImportDesk:
    def __init__(self, staff, clock):
        self.staff, self.clock = staff, clock

    def preview(self, content, **options):
        file = SimpleUploadedFile("lista.csv", content.encode() if isinstance(content, str) else content)
        page = self.staff.submit("scheduling/import/add/", file=file, **options)
        if not page.redirect_chain:
            return words(page)
        self.path = page.redirect_chain[-1][0].removeprefix("/admin/").removesuffix("change/")
        return self.result()

    def press(self, button, **fields):
        self.staff.press(f"{self.path}{button}/", **fields)
        return self.result()

    def answer(self, answers, **options):
        """Choose by the heading or word that the page shows."""
        names = {each["text"]: f"{each['kind']}:{each['key']}" for each in Import.objects.latest("pk").questions}
        assert all(f'name="{names[text]}"' in self.staff.get(f"{self.path}change/").text for text in answers)
        return self.press("check-again", **{names[text]: value for text, value in answers.items()}, **options)

    def result(self):
        self.clock.run()
        return self.staff.read(f"{self.path}change/")

    def bring(self, content, **options):
        self.preview(content, **options)
        return self.press("confirm")


def imported():
    patients = Patient.objects.exclude(name="Marina Teles").order_by("pk")
    return [(patient.name, patient.phone, patient.birth_date) for patient in patients]


def workbook(**rows_by_sheet):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in rows_by_sheet.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def visits():
    return list(Appointment.objects.order_by("starts_at", "status").values_list("patient__name", "starts_at", "status"))
