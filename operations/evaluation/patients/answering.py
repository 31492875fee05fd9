"""What the scripted patient says when the clinic asks something that the script did not foresee."""

import re
from collections.abc import Sequence

from agents.dialogue.requests import Request
from agents.models import Question
from channels_app.models import Message
from common.text import fold
from operations.evaluation.patients.phone import Asked, asked_in
from operations.evaluation.patients.wants import Wants
from operations.evaluation.scripts.format import Conversation, Detail, Visit

# How a model asks for these in its own words.
WORDED: dict[Detail, re.Pattern[str]] = {
    "name": re.compile(r"\bnome\b|se chama|\bname\b|\bnombre\b|se llama"),
    "who": re.compile(r"(?:para|pra) qui?e[mn]|(?:para|pra) voce (?:mesm|ou)|\bwho\b.*\bfor\b|for you(?:rself| or)"),
    "plan": re.compile(
        r"particular ou?\b|\bou? particular|(?:qual|tem|algum).{0,12}(?:convenio|plano)"
        r"|privately or|private or|insurance"
    ),
}
WORDS = {
    "pt": {
        "yes": "sim",
        "private": "particular",
        "intake": "não",
        "who": "é para {}",
        "with": "com {}",
        "weekly": "toda semana",
        "book": "quero marcar {}",
        "move": "quero mudar {} para {}",
        "cancel": "quero cancelar {}",
        "wait": "quero entrar na lista de espera para {}",
        "again": "o que eu pedi foi: {}",
    },
    "en": {
        "yes": "yes",
        "private": "private",
        "intake": "no",
        "who": "it is for {}",
        "with": "with {}",
        "weekly": "every week",
        "book": "I want to book {}",
        "move": "I want to move {} to {}",
        "cancel": "I want to cancel {}",
        "wait": "I want to join the waitlist for {}",
        "again": "what I asked for was: {}",
    },
    "es": {
        "yes": "sí",
        "private": "particular",
        "intake": "no",
        "who": "es para {}",
        "with": "con {}",
        "weekly": "cada semana",
        "book": "quiero agendar {}",
        "move": "quiero cambiar {} para {}",
        "cancel": "quiero cancelar {}",
        "wait": "quiero entrar en la lista de espera para {}",
        "again": "lo que pedí fue: {}",
    },
}


def details_asked_in(reply: Message) -> list[Detail]:
    asked = asked_in(reply)
    if asked is None:
        questions = re.findall(r"[^.!?\n]+\?", fold(reply.text))
        return [detail for detail, pattern in WORDED.items() if any(map(pattern.search, questions))]
    if asked.kind != Question.Kind.CHOICE:
        return ["name"] if asked.kind == Question.Kind.NAME else []
    added = [_added_by(option, asked) for option in asked.options]
    return ["who"] if any(each.patient for each in added) else ["plan"] if any(each.private for each in added) else []


def detail(conversation: Conversation, wants: Wants, reply: Message) -> str | None:
    """The answer to a question of who, what or how it is paid. None if the reply asks none that they can answer."""
    words, asked = WORDS[conversation.language], asked_in(reply)
    if asked and _is_an_age_refusal(asked):
        return None  # what they make of it is for the script to say
    if asked and asked.kind in (Question.Kind.CHOICE, Question.Kind.REMINDER):
        number = _number_among([None if each.list_from else _added_by(each, asked) for each in asked.options], wants)
        return number or _name_left_out_of(asked, wants)
    if asked and asked.kind == Question.Kind.BIRTH_DATE:
        return conversation.replies.born or None
    if asked and asked.kind == Question.Kind.DETAILS:
        return conversation.replies.details or words["intake"]
    if asked and asked.kind == Question.Kind.INTAKE:
        return conversation.replies.intake or words["intake"]
    meant = wants.visits_meant_by(asked.request.but(starts_at=None)) if asked else []
    visit = next(iter([*meant, *wants.to_book, *wants.not_waiting]), None)
    if visit is None:
        return None
    name = conversation.replies.name or visit.patient
    answers = {"name": name, "who": words["who"].format(visit.patient), "plan": visit.plan or words["private"]}
    return ", ".join(answers[each] for each in details_asked_in(reply)) or None


def _is_an_age_refusal(asked: Asked) -> bool:
    goals = {option.goal for option in asked.options}
    return (
        asked.kind == Question.Kind.CHOICE and "staff" in goals and asked.request.for_another_person() in asked.options
    )


def _name_left_out_of(asked: Asked, wants: Wants) -> str | None:
    """Of a long list only a page is shown, so they type the name of their service or plan."""
    if not any(option.list_from for option in asked.options):
        return None
    this_one = asked.request.but(starts_at=None, more_services=None)
    visit = next(iter(wants.visits_meant_by(this_one)), None)
    return (visit.plan if asked.request.service else visit.service) if visit else None


def time_among(asked: Asked, wants: Wants) -> str | None:
    """They never leaf through other days, which would let a model pass without understanding them."""
    return _number_among([option if option.starts_at else None for option in asked.options], wants)


def _number_among(options: Sequence[Request | None], wants: Wants) -> str | None:
    return next((str(number) for number, option in enumerate(options, 1) if option and wants.allow(option)), None)


def _added_by(option: Request, asked: Asked) -> Request:
    """An option is judged by what it adds, since a question may come before something else is put right."""
    added = {fact: value for fact, value in option if value != getattr(asked.request, fact)}
    is_a_day = bool(added.get("first_day"))
    return Request(**{**added, "goal": "menu" if is_a_day else option.goal, "visits": option.visits})


def request_in_full(language: str, wants: Wants) -> str:
    words = WORDS[language]

    def told(visit: Visit) -> str:
        professional = visit.professional and words["with"].format(visit.professional)
        facts = [visit.service, professional, visit.patient, _dates(visit), visit.plan or words["private"]]
        return ", ".join(filter(None, [*facts, words["weekly"] if visit.weekly else ""]))

    requests = [
        *(words["book"].format(told(visit)) for visit in wants.to_book if not visit.weekly or visit in wants.visits),
        *(words["move"].format(told(wants.held[pk]), told(visit)) for pk, visit in wants.to_move.items()),
        *(words["cancel"].format(told(wants.held[pk])) for pk in wants.to_cancel),
        *(words["wait"].format(told(visit)) for visit in wants.not_waiting),
    ]
    return words["again"].format("; ".join(requests))


def _dates(visit: Visit) -> str:
    """With the year first, which reads the same in any language."""
    year = f"{visit.at.first_day.year}-"
    return re.sub(r"(?<![\d-])(?=\d\d-\d\d(?![\d-]))", year, str(visit.at)).replace("..", " – ")
