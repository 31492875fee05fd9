import json
import os
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agents.models import Assistant
from operations.evaluation.recordings import read_recordings, record
from operations.evaluation.report import VERDICTS, as_text, figures, transcripts_of
from operations.evaluation.results import Result, Setback
from operations.evaluation.scripts.files import BUNDLED, BadFile, Case, ClinicCopy, read_cases
from operations.evaluation.stage.clinic import copy_of_current_clinic
from operations.evaluation.stage.sandbox import Model, PatientModel, hold, prepare, sandboxes, trouble_with_the_models
from tenants.models import Clinic
from tenants.scope import clinic_scope

OWN_MODEL = ["base_url", "api_key", "temperature", "reasoning_effort"]
PRICES = ["input_price", "cached_price", "output_price"]
NO_MODEL = Model("no model", environment={"OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""})
MOST_JOBS = 16
LONGEST_TIMEOUT = 3600
# Seconds before each new start of a run that met an unavailable endpoint. The last outlasts a limit by the minute.
PAUSES = [5, 20, 65]
MOST_ENDPOINT_FAILURES_IN_A_ROW = 5


class Command(BaseCommand):
    help = "Score a model on scripted patients, leaving this install untouched. See docs/operator/evaluation.md."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("-k", "--runs", type=int, default=3, help="how often to run each conversation (3)")
        parser.add_argument("--model", help="another model at the same address")
        parser.add_argument("--no-model", action="store_true", help="score the reader, which answers with no model")
        parser.add_argument("--clinic", type=int, help="this clinic's model and, with --file, a copy of its data")
        parser.add_argument("--file", type=Path, action="append", help="conversations in place of the bundled ones")
        parser.add_argument("--patient-model", metavar="NAME", help="a model that plays the patient from their goal")
        parser.add_argument("--timeout", type=int, metavar="SECONDS", help="how long a request may take (30)")
        parser.add_argument("--only", nargs="+", default=["*"], metavar="NAME", help="names or kinds, as 'cancel-*'")
        parser.add_argument("--jobs", type=int, default=1, help="conversations at once, each in a process (1)")
        parser.add_argument("--transcripts", action="store_true", help="print the conversations that failed")
        parser.add_argument("--save-transcripts", type=Path, metavar="FILE", help="write every conversation, to read")
        parser.add_argument("--record", type=Path, metavar="FILE", help="add the model's answers in runs that passed")
        parser.add_argument("--list", action="store_true", help="print the conversations' names and first messages")
        parser.add_argument("--json", action="store_true", help="print one JSON object, with every transcript")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            self._evaluate(options)
        except BadFile as error:
            raise CommandError(str(error)) from error

    def _evaluate(self, options: dict[str, Any]) -> None:
        assistant, copy = _of_the_clinic(options["clinic"])
        chosen = _chosen(read_cases(options["file"] or BUNDLED, copy), options["only"])
        if options["list"]:
            lines = (f"{each.name:44}{' / '.join(each.conversation.turns[0].texts)!r}" for each in chosen)
            self.stdout.write("\n".join(lines))
            return
        _check(options, chosen)
        model = NO_MODEL if options["no_model"] else _model(assistant, options["model"])
        model = replace(model, timeout=options["timeout"])
        results = self._run(chosen, options["runs"], options["jobs"], model, _patient(options["patient_model"]))
        report = figures(model.name, options["runs"], results)
        text = as_text(report, transcripts=options["transcripts"])
        self.stdout.write(json.dumps(report, ensure_ascii=False) if options["json"] else text)
        if options["save_transcripts"]:
            options["save_transcripts"].write_text(transcripts_of(report), encoding="utf-8")
        if options["record"]:
            record(options["record"], zip(chosen * options["runs"], results, strict=True))
        if broken := sum(report["broken_guarantees"].values()):
            raise CommandError(f"Broken guarantees: {broken}. That is a fault in Balcão, whatever the model did.")
        if unscored := sum(report["not_scored"].values()):
            raise CommandError(f"Runs not scored: {unscored} of {len(results)}. The figures are of the others.")

    def _run(self, cases: list[Case], runs: int, jobs: int, model: Model, patient: PatientModel | None) -> list[Result]:
        """One result for each run of each case, even if the evaluation has to stop."""
        results: list[Result] = []
        why_stopped = "The endpoint kept failing, so the evaluation stopped."
        with sandboxes(jobs, model) as pool:
            todo = pool.submit(prepare, cases).result() * runs
            if trouble := pool.submit(trouble_with_the_models, todo[0], patient).result():
                raise CommandError(trouble)
            try:
                # Not `map`, which cancels what is left: Python 3.11 then fails as the processes are ended.
                for run in [pool.submit(hold, case, patient, PAUSES) for case in todo]:
                    results.append(result := run.result())
                    verdict = VERDICTS[result.passed]
                    self.stderr.write(f"{len(results)}/{len(todo)} {result.conversation} {verdict}", style_func=str)
                    if _endpoint_is_gone(results):
                        break
            except BrokenProcessPool:
                why_stopped = "A process of the evaluation died, so it stopped."
        return results + [
            Result(each.name, error=why_stopped, setback=Setback.NOT_RUN) for each in todo[len(results) :]
        ]


def _endpoint_is_gone(results: list[Result]) -> bool:
    """Whether the last runs all failed at the endpoint. If so we stop, or each run left would wait out its pauses."""
    last = results[-MOST_ENDPOINT_FAILURES_IN_A_ROW:]
    at_the_endpoint = (Setback.UNAVAILABLE, Setback.ACCOUNT, Setback.PATIENT)
    return sum(each.setback in at_the_endpoint for each in last) == MOST_ENDPOINT_FAILURES_IN_A_ROW


def _chosen(cases: list[Case], patterns: list[str]) -> list[Case]:
    def matches(case: Case, pattern: str) -> bool:
        return fnmatchcase(case.name, pattern) or case.conversation.kind == pattern

    for pattern in patterns:
        if not any(matches(case, pattern) for case in cases):
            raise CommandError(f"No conversation is named {pattern}. See --list.")
    return [case for case in cases if any(matches(case, pattern) for pattern in patterns)]


def _check(options: dict[str, Any], cases: list[Case]) -> None:
    """Refuse now what would otherwise fail after the requests have been paid for."""
    if options["runs"] < 1 or not 1 <= options["jobs"] <= MOST_JOBS:
        raise CommandError(f"--runs is 1 or more, and --jobs is 1 to {MOST_JOBS}.")
    if options["timeout"] is not None and not 1 <= options["timeout"] <= LONGEST_TIMEOUT:
        raise CommandError(f"--timeout is 1 to {LONGEST_TIMEOUT} seconds.")
    if options["no_model"] and any(options[name] for name in ("model", "patient_model", "record")):
        raise CommandError("--no-model does not go with --model, --patient-model or --record.")
    if options["patient_model"] and (aimless := [case for case in cases if not case.conversation.goal]):
        raise CommandError(f"{aimless[0].place}: It needs a goal, for --patient-model to play it.")
    for path in filter(None, (options["save_transcripts"], options["record"])):
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise CommandError(f"{path}: It cannot be written.")
    if options["record"]:
        if options["patient_model"] or any(isinstance(case.clinic, ClinicCopy) for case in cases):
            raise CommandError("A recording is replayed by the scripted patient, in a clinic that a file describes.")
        read_recordings(options["record"])


def _of_the_clinic(clinic_id: int | None) -> tuple[Assistant, ClinicCopy | None]:
    """With no clinic named, the install's database is never opened."""
    if clinic_id is None:
        return Assistant(), None
    clinic = Clinic.objects.filter(pk=clinic_id).first()
    if clinic is None:
        raise CommandError(f"No clinic has id {clinic_id}.")
    with clinic_scope(clinic):
        return Assistant.current(), copy_of_current_clinic()


def _patient(name: str | None) -> PatientModel | None:
    address, key = (os.environ.get(f"PATIENT_MODEL_{part}", "") for part in ("BASE_URL", "API_KEY"))
    return PatientModel(name, address, key) if name else None


def _model(assistant: Assistant, other: str | None) -> Model:
    """Prices are those of the model in use, so they are dropped for an `other`."""
    if assistant.has_own_model:
        name = other or assistant.model or settings.DEFAULT_MODEL
        own = {field: getattr(assistant, field) for field in OWN_MODEL + ([] if other else PRICES)}
        return Model(name, own={**own, "model": name})
    if not (settings.OPENAI_BASE_URL or settings.OPENAI_API_KEY):
        raise CommandError("No model is set. Set OPENAI_API_KEY or OPENAI_BASE_URL, or name a --clinic that has one.")
    if other:
        return Model(other, environment={"OPENAI_MODEL": other, "OPENAI_PRICES": ""})
    return Model(settings.OPENAI_MODEL)
