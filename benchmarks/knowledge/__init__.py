"""The large clinic's requests to a model: their size in tokens, and whether the right passage is in them."""

import json
import os
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

from benchmarks.product import throwaway_install

FOLDER = Path(__file__).parent
MOST_TOKENS, MOST_GROWTH, LEAST_FOUND = 6000, 1.3, 0.9
# What a server's chat template adds to each message.
FRAMING = 4


def tokens_in(messages: list[dict[str, Any]], tools: list[dict[str, Any]]) -> int:
    """By o200k_base, the tokenizer of OpenAI's current models. Tools are counted as their JSON."""
    from bpe_openai import get_encoding

    texts = [f"{each.get('content') or ''}{each.get('tool_calls') or ''}" for each in messages]
    whole = "\n".join([json.dumps(tools, separators=(",", ":"), ensure_ascii=False), *texts])
    return len(get_encoding("o200k_base").encode(whole)) + FRAMING * len(messages)


def _questions(name: str) -> list[list[str]]:
    """Each is a question, and then the lines that answer it."""
    lines = (FOLDER / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.split("\t") if cell.strip()] for line in lines if line[:1] not in "#"]


def _found(name: str, model: Any) -> dict[str, Any]:
    """Each question opens a new chat. One that a safety rule answers never reaches the model, and counts as missed."""
    questions, missed = _questions(name), []
    for question, *answers in questions:
        requests = model.new_chat().say(question, "Certo.")
        sent = requests[0].messages[-1]["content"] if requests else ""
        if not any(answer in sent for answer in answers):
            missed.append(question)
    figures = {"questions": len(questions), "found": round(1 - len(missed) / len(questions), 3)}
    return {**figures, "missed": missed} if name == "development" else figures


def _with_no_model(name: str, model: Any) -> dict[str, int]:
    """A passage is given as the answer, or offered with a way to staff."""
    from django.test import override_settings

    counts = dict.fromkeys(["answered_right", "answered_wrong", "offered_right", "offered_wrong", "no_passage"], 0)
    for question, *answers in _questions(name):
        with override_settings(OPENAI_API_KEY="", OPENAI_BASE_URL=""):
            (patient := model.new_chat()).say(question)
        details = patient.last_reply().details
        quoted = [source["text"] for source in details.get("sources", ())]
        outcome = "wrong" if set(quoted).isdisjoint(answers) else "right"
        counts[f"{'offered' if 'choices' in details else 'answered'}_{outcome}" if quoted else "no_passage"] += 1
    return counts


def _sizes(model: Any) -> dict[str, int]:
    from benchmarks.knowledge.conversation import on_the_phone, typical_conversation

    sizes = [tokens_in(*request) for request in typical_conversation(model.new_chat())]
    return {"median": round(median(sizes)), "largest": max(sizes), "phone": tokens_in(*on_the_phone())}


def _seconds_to_index() -> float:
    from agents.knowledge.search import best_passages

    started = process_time()
    best_passages("estacionamento", 1)
    return round(process_time() - started, 2)


def run() -> dict[str, Any]:
    os.environ.update(OPENAI_API_KEY="unused", OPENAI_BASE_URL="http://model.invalid/v1")
    names = [name for name in ("development", "held_out") if (FOLDER / f"{name}.tsv").exists()]
    figures: dict[str, Any] = {}
    with throwaway_install():
        from benchmarks.knowledge.clinic import large_clinic
        from benchmarks.knowledge.conversation import scripted_model

        with large_clinic(), scripted_model() as model:
            figures["seconds_to_index"] = _seconds_to_index()
            figures["tokens"] = _sizes(model)
            figures |= {name: {**_found(name, model), "with_no_model": _with_no_model(name, model)} for name in names}
        with large_clinic(times=10), scripted_model() as model:
            figures["ten_times"] = {"seconds_to_index": _seconds_to_index(), "tokens": _sizes(model)}
    growth = max(figures["ten_times"]["tokens"][name] / size for name, size in figures["tokens"].items())
    is_small = max(figures["tokens"].values()) <= MOST_TOKENS and growth <= MOST_GROWTH
    return {**figures, "growth": round(growth, 2), "passed": is_small and figures[names[-1]]["found"] >= LEAST_FOUND}
