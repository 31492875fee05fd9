"""The figures of a whole evaluation, as data and as text."""

from collections import Counter, defaultdict
from math import ceil
from typing import Any

from operations.evaluation.results import Ending, Failing, Guarantee, Result

VERDICTS = {True: "passed", False: "failed", None: "not scored"}


def figures(model: str, runs: int, results: list[Result]) -> dict[str, Any]:
    """A run with a setback counts in no figure but the broken guarantees, which hold whatever the endpoint does."""
    scored = [result for result in results if not result.setback]
    passes = dict.fromkeys((result.conversation for result in results), 0)
    for result in scored:
        passes[result.conversation] += bool(result.passed)
    runs_scored = Counter(result.conversation for result in scored)
    complete = [name for name, count in runs_scored.items() if count == runs]
    requests = [request for result in scored for request in result.requests]
    broken = Counter(guarantee for result in results for guarantee in result.broken)
    failings = Counter(failing for result in scored for failing in {each.failing for each in result.problems})
    reply_ms = [ms for result in scored for ms in result.reply_ms]
    costs = [request.cost for request in requests if request.cost is not None]

    def mean(total: float) -> float:
        return round(total / len(scored), 2) if scored else 0

    return {
        "model": model,
        "conversations": len(passes),
        "k": runs,
        "pass_1": _share(sum(passes.values()), len(scored)),
        "pass_k": _share(sum(passes[name] == runs for name in complete), len(complete)),
        "not_scored": dict(Counter(result.setback.value for result in results if result.setback)),
        "broken_guarantees": {guarantee.value: broken[guarantee] for guarantee in Guarantee},
        "endings": {ending.value: sum(result.ending == ending for result in scored) for ending in Ending},
        "failures": {failing.value: failings[failing] for failing in Failing},
        "model_calls_per_message": round(len(requests) / len(reply_ms), 2) if reply_ms else None,
        "model_errors": dict(Counter(result.error for result in scored if result.error)),
        "per_conversation": {
            "model_calls": mean(len(requests)),
            "input_tokens": mean(sum(request.input_tokens for request in requests)),
            "cached_tokens": mean(sum(request.cached_tokens for request in requests)),
            "output_tokens": mean(sum(request.output_tokens for request in requests)),
            "patient_repeats": mean(sum(result.repeats for result in scored)),
            "doubted_yeses": mean(sum(result.doubted_yeses for result in scored)),
            "cost_usd": round(float(sum(costs)) / len(scored), 6) if costs else None,
        },
        "latency_ms": {
            "model_call": _percentiles([request.duration_ms for request in requests]),
            "reply": _percentiles(reply_ms),
        },
        "passes": passes,
        "scored": {name: runs_scored[name] for name in passes},
        "runs": list(map(_run, results)),
    }


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def _percentiles(times: list[int]) -> dict[str, int | None]:
    shares = {"p50": 0.5, "p95": 0.95}
    return {name: sorted(times)[ceil(share * len(times)) - 1] if times else None for name, share in shares.items()}


def _run(result: Result) -> dict[str, Any]:
    return {
        "conversation": result.conversation,
        "passed": result.passed,
        "not_scored": result.setback,
        "ending": result.ending,
        "problems": problems_of(result),
        "model_calls": len(result.requests),
        "messages_to_the_model": len(result.reply_ms),
        "transcript": result.transcript,
        "model_answers": result.answers,
    }


def problems_of(result: Result) -> list[str]:
    broken = [f"Broken guarantee: {guarantee}" for guarantee in result.broken]
    problems = [] if result.setback else [problem.text for problem in result.problems]
    return [*broken, *filter(None, [result.error]), *problems]


def as_text(report: dict[str, Any], *, transcripts: bool) -> str:
    k, each = report["k"], report["per_conversation"]
    tokens = "{input_tokens:.0f} in ({cached_tokens:.0f} cached), {output_tokens:.0f} out".format(**each)
    per_message = report["model_calls_per_message"] or "-"
    rows = {
        "Model": report["model"],
        "Conversations": f"{report['conversations']}, with k = {k}",
        "pass^1": _percent(report["pass_1"]),
        f"pass^{k}": _percent(report["pass_k"]),
        "Not scored": ", ".join(f"{name} {count}" for name, count in report["not_scored"].items()) or 0,
        "Broken guarantees": ", ".join(f"{name} {count}" for name, count in report["broken_guarantees"].items()),
        "Calendar": ", ".join(f"{name} {count}" for name, count in report["endings"].items()),
        "Failures": ", ".join(f"{name} {count}" for name, count in report["failures"].items()),
        "Model errors": sum(report["model_errors"].values()),
        "Model calls": f"{each['model_calls']} a conversation, {per_message} a message that reached the model",
        "Tokens": f"{tokens} a conversation",
        "Cost": "no prices set" if each["cost_usd"] is None else f"US$ {each['cost_usd']:.4f} a conversation",
        "Patient repeats": f"{each['patient_repeats']} a conversation",
        "Doubted yeses": f"{each['doubted_yeses']} a conversation",
        "A model call": _times(report["latency_ms"]["model_call"]),
        "A reply": _times(report["latency_ms"]["reply"]),
    }
    table = (f"{label:19}{value}" for label, value in rows.items())
    return "\n".join([*_failures(report, transcripts), *_setbacks(report), *table])


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _times(percentiles: dict[str, int | None]) -> str:
    return "{p50} ms median, {p95} ms at the 95th percentile".format(**percentiles) if percentiles["p50"] else "-"


def _failures(report: dict[str, Any], transcripts: bool) -> list[str]:
    """The last failure of each conversation."""
    lines = []
    for name, run in {run["conversation"]: run for run in report["runs"] if run["passed"] is False}.items():
        lines.append(f"{name}: passed {report['passes'][name]} of {report['scored'][name]}")
        lines += [f"    {_printable(problem)}" for problem in run["problems"]]
        for said in run["transcript"] if transcripts else []:
            lines.append(f"      {said['from']:9}{_printable(said['text'])}")
    return [*lines, ""] if lines else []


def transcripts_of(report: dict[str, Any]) -> str:
    """Every run, for reading."""
    lines = []
    for run in report["runs"]:
        lines += [f"=== {run['conversation']}: {VERDICTS[run['passed']]}", *(f"!!! {each}" for each in run["problems"])]
        for said in run["transcript"]:
            first, *rest = said["text"].splitlines() or [""]
            lines += [f"{said['from']:9}{first}", *(f"{'':9}{line}" for line in rest if line)]
        lines.append("")
    return "\n".join(map(_printable, lines))


def _setbacks(report: dict[str, Any]) -> list[str]:
    """Each cause once, with the conversations that it spoiled."""
    spoiled: dict[str, Counter[str]] = defaultdict(Counter)
    for run in (run for run in report["runs"] if run["not_scored"]):
        spoiled[_printable(" ".join(run["problems"]))][run["conversation"]] += 1
    lines = [
        f"Not scored: {cause}\n    {', '.join(f'{name} ({count})' for name, count in names.items())}"
        for cause, names in spoiled.items()
    ]
    return [*lines, ""] if lines else []


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text.replace("\n", " / "))
