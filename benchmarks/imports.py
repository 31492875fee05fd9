"""Importing 5,000 and 50,000 rows in the task's code: a CSV file's preview and import, then it again as xlsx."""

import csv
import io
import resource
from collections.abc import Iterator
from datetime import date, timedelta
from time import process_time
from typing import Any

import openpyxl

from benchmarks.product import throwaway_install

SIZES = (5_000, 50_000)
HEADINGS = ["Nome", "Telefone", "Nascimento", "Data da consulta", "Hora", "Situação"]


def rows(count: int) -> Iterator[list[Any]]:
    """The file's rows: each a new patient with one past appointment."""
    yield HEADINGS
    for number in range(count):
        name = "João Conceição " + "".join("abcdefghij"[int(digit)] for digit in f"{number:05}")
        born, seen = date(1950, 1, 1) + timedelta(number % 20_000), date(2020, 1, 1) + timedelta(number % 1500)
        yield [name, f"(11) 9555{number:05}", f"{born:%d/%m/%Y}", f"{seen:%d/%m/%Y}", "14:30", "Atendido"]


def as_csv(count: int) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows(rows(count))
    return text.getvalue().encode("cp1252")


def as_xlsx(count: int) -> bytes:
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows(count):
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def peak_mb() -> int:
    """The process's peak memory so far. Linux gives kilobytes."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def measure(count: int) -> dict[str, Any]:
    from django.core.files.uploadedfile import SimpleUploadedFile

    from scheduling.imports import jobs
    from scheduling.models import Import, Professional, Service
    from tenants.clinics.records import create_clinic
    from tenants.scope import clinic_scope

    def seconds(job: Import) -> float:
        started = process_time()
        jobs.run(job.pk)
        job.refresh_from_db()
        return round(process_time() - started, 1)

    with clinic_scope(create_clinic("Aurora", timezone="America/Sao_Paulo", language="pt-BR").clinic):
        Professional.objects.create(name="Dra. Helena")
        Service.objects.create(name="Consulta")
        first, again = Import(), Import()
        jobs.upload(first, SimpleUploadedFile("rows", as_csv(count)))
        figures: dict[str, Any] = {"preview_cpu_s": seconds(first)}
        jobs.confirm(first)
        figures["import_cpu_s"] = seconds(first)
        jobs.upload(again, SimpleUploadedFile("rows", as_xlsx(count)))
        figures["xlsx_again_cpu_s"] = seconds(again)
    figures["peak_mb"] = peak_mb()
    assert (first.added, again.added, again.known) == (count, 0, count)
    return figures


def run() -> dict[str, Any]:
    with throwaway_install():
        from django.db import connection

        figures: dict[str, Any] = {"database": connection.vendor}
        for count in SIZES:
            figures[f"{count}_rows"] = measure(count)
        return figures
