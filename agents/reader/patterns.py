"""Whole messages that the built-in responder recognises with no model."""

import re

from agents.reader.phrases import words
from channels_app.safety.normalise import any_of, clauses

PERSON = r"(?:atendente|human[oa]|ser humano|pessoa|recepcionista|recepcao|secretaria|gente|alguem)"
SOMEONE = r"(?:real |live |actual )?(?:person|human|agent|representative|operator|receptionist|some\w+|front desk)"
ONLY_A_PERSON = any_of(
    r"(?:quero |preciso de |chama |cade )?(?:um |uma |o |a )?(?:atendente|humano|atendimento humano|recepcionista)",
    r"(?:a )?(?:real |live )?(?:representative|human|agent|operator|receptionist)|(?:a )?(?:real|live) person",
)
POLITE = any_of(r"por favor|please|oi|ola|hi|hello|now|agora")
TO_TALK = any_of(
    rf"(?:falar|conversar|fala|falo|atendid[oa]) (?:direto )?(?:com|por) (?:um |uma |o |a |algum |alguma )?{PERSON}",
    rf"(?:me )?(?:passa|passe|passar|transfere|transfira|transferir|encaminha)\w* para (?:um |uma |o |a )?{PERSON}",
    rf"(?:talk|speak|chat) (?:to|with) (?:a |an |the |your )?{SOMEONE}",
    rf"(?:transfer|connect|put) me (?:through )?(?:to|with) (?:a |an |the )?{SOMEONE}",
)
WANTING = re.compile(r"^(?:eu |i )?(?:quero|queria|preciso|posso|gostaria de|want to|need to|would like to|can i) ")
# As in "falar com alguém do RH antes": a person, but not one of ours.
ELSEWHERE = re.compile(
    r" (?:d[aeo]s?|from|at|in) (?!verdade|voces|clinica|recepcao|equipe|atendimento|(?:the|your) (?:clinic|desk))"
    r"|\b(?:antes|primeiro|first|before)\b"
)
NOT_ASKING = any_of(
    r"nao (?:quero|preciso|precisa)|sem (?:precisar )?falar|ja falei|vou falar|acabei de",
    r"not (?:want|need)|no need|without|i will",
)
RUNNING_LATE = re.compile(
    r"\b(?:(?:vou|vamos|devo) (?:me |nos )?atrasar|(?:to|tou|estou|estamos) (?:um pouco |meio )?atrasad[oa]s?"
    r"|(?:vou|vamos) chegar (?:\w+ ){0,3}atrasad[oa]s?|(?:pres|parad)[oa]s? no transito|chego em (?:uns )?\d+"
    r"|running (?:\w+ ){0,3}late|(?:ll|will) be (?:\w+ ){0,3}late|stuck in traffic)\b"
)
WANTS_A_CHANGE = re.compile(r"remarc|desmarc|cancel|reagend|outro (?:dia|horario)|nao vou|resched|another|\bnot\b")
WRONG_NUMBER = re.compile(
    r"\bnao (?:conheco|sou) (?:essa|esta) pessoa|\b(?:esse|este) numero (?:agora e meu|e meu agora)"
    r"|^(?:e )?(?:numero errado|engano|wrong number)$|\byou (?:have|ve got|got) the wrong (?:number|person)"
    r"|\bi (?:do not|don t) know (?:this|that) person"
)
NEW_NUMBER = re.compile(
    r"\b(?:troquei|mudei) (?:de |o |meu |o meu )(?:numero|celular|telefone|chip|whats\w*)"
    r"|\bmeu (?:novo numero|numero novo)|\bchanged my (?:phone )?number|\bmy new (?:phone )?number"
)


def says_running_late(text: str) -> bool:
    return bool(RUNNING_LATE.search(words(text))) and not WANTS_A_CHANGE.search(words(text))


def says_wrong_number(text: str) -> bool:
    return bool(WRONG_NUMBER.search(words(text)))


def says_new_number(text: str) -> bool:
    return bool(NEW_NUMBER.search(words(text)))


def only_asks_for_a_person(text: str) -> bool:
    """Whether the message says nothing else, so that not even a model need read it."""
    said = list(filter(None, (" ".join(POLITE.sub("", clause).split()) for clause in clauses(text))))
    return bool(said) and all(
        ONLY_A_PERSON.fullmatch(clause) or TO_TALK.fullmatch(WANTING.sub("", clause)) for clause in said
    )


def asks_for_a_person(text: str) -> bool:
    return any(
        only_asks_for_a_person(clause)
        or (
            (talk := TO_TALK.search(clause)) and not (NOT_ASKING.search(clause) or ELSEWHERE.search(clause, talk.end()))
        )
        for clause in clauses(text)
    )
