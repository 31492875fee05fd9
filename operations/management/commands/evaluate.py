import json
from concurrent.futures.process import BrokenProcessPool
from fnmatch import fnmatchcase
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agents.models import Assistant
from operations.evaluation.report import as_text, figures
from operations.evaluation.results import Result, Setback
from operations.evaluation.sandbox import Model, hold, sandboxes, trouble_with_the_model
from operations.evaluation.script import Conversation, conversations
from tenants.models import Clinic
from tenants.scope import clinic_scope

OWN_MODEL = ["base_url", "api_key", "temperature", "reasoning_effort"]
PRICES = ["input_price", "cached_price", "output_price"]
MOST_JOBS = 16
# Seconds before each new start of a run that met an unavailable endpoint. The last outlasts a limit by the minute.
PAUSES = [5, 20, 65]
MOST_ENDPOINT_FAILURES_IN_A_ROW = 5
VERDICTS = {True: "passed", False: "failed", None: "not scored"}


class Command(BaseCommand):
    help = "Score a model on scripted patients, leaving this install untouched. See docs/operator/evaluation.md."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("-k", "--runs", type=int, default=3, help="how often to run each conversation (3)")
        parser.add_argument("--model", help="another model at the same address")
        parser.add_argument("--clinic", type=int, help="the model that the clinic with this id uses")
        parser.add_argument("--only", nargs="+", default=["*"], metavar="NAME", help="such as 'cancel-*'")
        parser.add_argument("--jobs", type=int, default=1, help="conversations at once, each in a process (1)")
        parser.add_argument("--transcripts", action="store_true", help="print the conversations that failed")
        parser.add_argument("--list", action="store_true", help="print the conversations' names and first messages")
        parser.add_argument("--json", action="store_true", help="print one JSON object, with every transcript")

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = _conversations(options["only"])
        if options["list"]:
            self.stdout.write("\n".join(f"{each.name:32}{each.steps[0].says!r}" for each in chosen))
            return
        if options["runs"] < 1 or not 1 <= options["jobs"] <= MOST_JOBS:
            raise CommandError(f"--runs is 1 or more, and --jobs is 1 to {MOST_JOBS}.")
        model = _model(_assistant(options["clinic"]), options["model"])
        results = self._run(chosen * options["runs"], options["jobs"], model)
        report = figures(model.name, options["runs"], results)
        text = as_text(report, transcripts=options["transcripts"])
        self.stdout.write(json.dumps(report, ensure_ascii=False) if options["json"] else text)
        if broken := sum(report["broken_guarantees"].values()):
            raise CommandError(f"Broken guarantees: {broken}. That is a fault in Balcão, whatever the model did.")
        if unscored := sum(report["not_scored"].values()):
            raise CommandError(f"Runs not scored: {unscored} of {len(results)}. The figures are of the others.")

    def _run(self, todo: list[Conversation], jobs: int, model: Model) -> list[Result]:
        """One result for each of `todo`, even if the evaluation has to stop."""
        results: list[Result] = []
        why_stopped = "The endpoint kept failing, so the evaluation stopped."
        with sandboxes(jobs, model) as pool:
            if trouble := pool.submit(trouble_with_the_model).result():
                raise CommandError(trouble)
            try:
                # Not `map`, which cancels what is left: Python 3.11 then fails as the processes are ended.
                for run in [pool.submit(hold, conversation, PAUSES) for conversation in todo]:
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
    return (
        sum(each.setback in (Setback.UNAVAILABLE, Setback.ACCOUNT) for each in last) == MOST_ENDPOINT_FAILURES_IN_A_ROW
    )


def _conversations(patterns: list[str]) -> list[Conversation]:
    known = conversations()
    for pattern in patterns:
        if not any(fnmatchcase(each.name, pattern) for each in known):
            raise CommandError(f"No conversation is named {pattern}. See --list.")
    return [each for each in known if any(fnmatchcase(each.name, pattern) for pattern in patterns)]


def _assistant(clinic_id: int | None) -> Assistant:
    """With no clinic named, the install's database is never opened."""
    if clinic_id is None:
        return Assistant()
    clinic = Clinic.objects.filter(pk=clinic_id).first()
    if clinic is None:
        raise CommandError(f"No clinic has id {clinic_id}.")
    with clinic_scope(clinic):
        return Assistant.current()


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
