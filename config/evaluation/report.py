"""The figures of a whole evaluation, as data and as text."""

from collections import Counter
from math import ceil
from typing import Any

from config.evaluation.results import Guarantee, Result


def figures(model: str, runs: int, results: list[Result]) -> dict[str, Any]:
    passes = dict.fromkeys((result.conversation for result in results), 0)
    for result in results:
        passes[result.conversation] += result.passed
    requests = [request for result in results for request in result.requests]
    broken = Counter(guarantee for result in results for guarantee in result.broken)
    costs = [request.cost for request in requests if request.cost is not None]

    def mean(total: float) -> float:
        return round(total / len(results), 2)

    return {
        "model": model,
        "conversations": len(passes),
        "k": runs,
        "pass_1": round(sum(passes.values()) / len(results), 4),
        "pass_k": round(sum(count == runs for count in passes.values()) / len(passes), 4),
        "broken_guarantees": {guarantee.value: broken[guarantee] for guarantee in Guarantee},
        "model_errors": dict(Counter(result.model_error for result in results if result.model_error)),
        "per_conversation": {
            "model_calls": mean(len(requests)),
            "input_tokens": mean(sum(request.input_tokens for request in requests)),
            "cached_tokens": mean(sum(request.cached_tokens for request in requests)),
            "output_tokens": mean(sum(request.output_tokens for request in requests)),
            "patient_repeats": mean(sum(result.repeats for result in results)),
            "cost_usd": round(float(sum(costs)) / len(results), 6) if costs else None,
        },
        "latency_ms": {
            "model_call": _percentiles([request.duration_ms for request in requests]),
            "reply": _percentiles([ms for result in results for ms in result.reply_ms]),
        },
        "passes": passes,
        "runs": list(map(_run, results)),
    }


def _percentiles(times: list[int]) -> dict[str, int | None]:
    shares = {"p50": 0.5, "p95": 0.95}
    return {name: sorted(times)[ceil(share * len(times)) - 1] if times else None for name, share in shares.items()}


def _run(result: Result) -> dict[str, Any]:
    return {
        "conversation": result.conversation,
        "passed": result.passed,
        "problems": problems_of(result),
        "transcript": result.transcript,
    }


def problems_of(result: Result) -> list[str]:
    broken = [f"Broken guarantee: {guarantee}" for guarantee in result.broken]
    return [*broken, *filter(None, [result.model_error]), *result.problems]


def as_text(report: dict[str, Any], *, transcripts: bool) -> str:
    k, each = report["k"], report["per_conversation"]
    tokens = "{input_tokens:.0f} in ({cached_tokens:.0f} cached), {output_tokens:.0f} out".format(**each)
    rows = {
        "Model": report["model"],
        "Conversations": f"{report['conversations']}, with k = {k}",
        "pass^1": f"{report['pass_1']:.1%}",
        f"pass^{k}": f"{report['pass_k']:.1%}",
        "Broken guarantees": ", ".join(f"{name} {count}" for name, count in report["broken_guarantees"].items()),
        "Model errors": sum(report["model_errors"].values()),
        "Model calls": f"{each['model_calls']} a conversation",
        "Tokens": f"{tokens} a conversation",
        "Cost": "no prices set" if each["cost_usd"] is None else f"US$ {each['cost_usd']:.4f} a conversation",
        "Patient repeats": f"{each['patient_repeats']} a conversation",
        "A model call": _times(report["latency_ms"]["model_call"]),
        "A reply": _times(report["latency_ms"]["reply"]),
    }
    return "\n".join([*_failures(report, transcripts), *(f"{label:19}{value}" for label, value in rows.items())])


def _times(percentiles: dict[str, int | None]) -> str:
    return "{p50} ms median, {p95} ms at the 95th percentile".format(**percentiles) if percentiles["p50"] else "-"


def _failures(report: dict[str, Any], transcripts: bool) -> list[str]:
    """The last failure of each conversation."""
    lines = []
    for name, run in {run["conversation"]: run for run in report["runs"] if not run["passed"]}.items():
        lines.append(f"{name}: passed {report['passes'][name]} of {report['k']}")
        lines += [f"    {problem}" for problem in run["problems"]]
        for said in run["transcript"] if transcripts else []:
            printable = "".join(char if char.isprintable() else " " for char in said["text"].replace("\n", " / "))
            lines.append(f"      {said['from']:9}{printable}")
    return [*lines, ""] if lines else []
