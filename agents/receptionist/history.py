"""The chat so far, as model messages, rebuilt from the database on every turn."""

import json
from collections.abc import Iterator
from typing import Any

from agents.media.showing import shown_to_the_model, with_file
from agents.turn import Turn
from channels_app.models import Kind, Media, Message, Origin, Status

# The window grows from STEP to twice STEP messages and then jumps, so its start stays put for the provider's cache.
STEP = 20
LONGEST_TEXT = 2000
# About ten minutes of speech, whose request often comes last.
LONGEST_TRANSCRIPT = 10_000
ENDED_THE_TURN = "The system wrote to the patient."
BACKGROUND = {
    Origin.HUMAN: "A staff member wrote to the patient",
    Origin.AUTOMATIC: "An automatic message went to the patient",
    Origin.API: "Another system wrote to the patient",
    Origin.AGENT: "The system wrote to the patient",
}


def history(turn: Turn) -> list[dict[str, Any]]:
    chat, newest = turn.chat, turn.burst[-1]
    window = chat.messages.select_related("tool_steps", "question", "media").order_by("-pk")
    window = window[: STEP + chat.message_count % STEP]
    waiting = {message.pk for message in turn.burst}
    # A reply is stored after whatever arrived while it was being written, so the burst is moved to the end.
    past = [
        message
        for message in reversed(window)
        if message.pk not in waiting and not (message.awaits_turn and message.pk > newest.pk) and _was_seen(message)
    ]
    past = _without_settled_requests(past)
    texts = {message.provider_id: message.text for message in past}
    messages = [*past, *turn.burst[-STEP:]]
    files = shown_to_the_model(messages)
    return [entry for message in messages for entry in _entries(message, texts, files.get(message.pk))]


def _without_settled_requests(messages: list[Message]) -> list[Message]:
    """Staff have given the chat back, so what asked for them must not make the model hand it off again."""
    kept: list[Message] = []
    for message in messages:
        while message.details.get("hands_off") and kept and kept[-1].origin == Origin.CONTACT:
            kept.pop()
        kept.append(message)
    return kept


def exchange(step: dict[str, Any]) -> list[dict[str, Any]]:
    """A tool call and its result, which are only ever produced together."""
    call = {"id": step["id"], "type": "function", "function": {"name": step["name"], "arguments": step["arguments"]}}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": step["id"], "content": step["result"]},
    ]


def _was_seen(message: Message) -> bool:
    unsent = message.status in (Status.CANCELLED, Status.FAILED)
    return not (unsent or message.is_private or message.deleted_at or message.kind == Kind.REACTION)


def _described(message: Message) -> str:
    if message.kind == Kind.AUDIO and message.is_in_words:
        return f"[voice note, transcribed] {message.text[:LONGEST_TRANSCRIPT]}"
    text = message.text[:LONGEST_TEXT]
    if message.kind in (Kind.TEXT, Kind.REACTION):
        return text
    return f"[{message.kind} that you cannot open; staff can] {text}".strip()


def _entries(message: Message, texts: dict[str, str], file: Media | None) -> Iterator[dict[str, Any]]:
    if file:
        yield {"role": "user", "content": with_file(message.text[:LONGEST_TEXT], file)}
        return
    text = _described(message)
    if message.origin == Origin.CONTACT:
        quoted = texts.get(message.refers_to)
        yield {"role": "user", "content": f"[quoting: {quoted[:200]}]\n{text}" if quoted else text}
        return

    if message.details.get("hands_off"):
        yield {"role": "system", "content": "The patient was passed to staff here. Staff have dealt with it."}
        return
    steps = message.tool_steps.steps if hasattr(message, "tool_steps") else []
    if steps and steps[-1]["result"] == ENDED_THE_TURN:
        # As the tool's result and not the model's words, or it learns to write offers and confirmations itself.
        for step in [*steps[:-1], {**steps[-1], "result": f"{ENDED_THE_TURN}\n{text}"}]:
            yield from exchange(step)
    elif message.origin == Origin.AGENT and not (message.is_confirmation or hasattr(message, "question")):
        for step in steps:
            yield from exchange(step)
        yield {"role": "assistant", "content": text}
    else:
        quoted = json.dumps(text, ensure_ascii=False)
        yield {"role": "system", "content": f"{BACKGROUND[Origin(message.origin)]}: {quoted}"}
