"""The questions in a message that change nothing: prices, plans, the address, a common question, and the like."""

import re

from agents.dialogue.requests import LONGEST_ANSWER, Request
from agents.reader.names import directory
from agents.reader.scene import Scene
from agents.reader.sentences import Clause
from agents.reader.vocabulary.lookup import either, own, pattern

SMALL_TALK = pattern("SMALL_TALK")
CHAT = re.compile(rf"\b(?:{either('SMALL_TALK')}|{either('THANKS')}|{either('COURTESY')}|{either('YES')})\b")
# A statement such as "tenho convênio" or "pago no pix" asks nothing, unless it is all that was said.
ONLY_IF_ASKED = ("plans", "payment", "hours", "prepare")
# To name one of these is to ask about it.
SUBJECTS = ("parking", "wheelchair")


def asked_in(clause: Clause, scene: Scene, *, is_alone: bool) -> list[Request]:
    """`is_alone` if the message asks for no change, and answers no question of ours."""
    text, verb = clause.text, clause.verb
    is_asking = clause.is_a_question or clause.says("WANTING_TO_KNOW") or (is_alone and not verb)
    topics = [
        topic
        for topic in own().TOPICS
        if pattern("TOPICS", topic).search(text) and (is_asking or topic not in ONLY_IF_ASKED)
    ]
    if "paid" in topics:
        return [Request(goal="paid") if clause.says_it_is_paid else for_staff(scene)]
    terms = directory.terms_in(text)
    is_on_a_subject = not verb and any(pattern("SYNONYMS", key).search(text) for key in SUBJECTS)
    faq, is_clear = directory.common_questions_like(terms) if is_asking or is_on_a_subject else ([], False)
    if is_clear:
        is_its_own = set(topics) <= {"price", "address", "payment"} and not clause.says("AND")
        return [Request(goal="info", faq=faq[0]), *([] if is_its_own else _answers(topics, clause, scene))]
    is_for_staff = clause.says("FOR_STAFF") and (is_asking or clause.says("ALSO")) and "prepare" not in topics
    if not verb and (is_for_staff or clause.says("COMPLAINT")):
        return [for_staff(scene)]
    if is_asking and "plans" not in topics and (directory.plans_named(text) or clause.says("PLAN_BRANDS")):
        topics.append("plans")
    if "list" in topics and (verb in ("move", "cancel", "book") or "price" in topics):
        topics.remove("list")
    if "plans" in topics and clause.says("PRIVATE") and not clause.is_a_question:
        topics.remove("plans")
    if "hours" in topics and _asks_for_a_time(clause, scene):
        topics.remove("hours")
    if topics:
        return _answers(topics, clause, scene)
    if faq and not verb and not clause.periods:
        return [Request(goal="info", faqs=tuple(faq), note=scene.turn.text[:LONGEST_ANSWER])]
    return []


def for_staff(scene: Scene) -> Request:
    return Request(goal="ask_staff", note=scene.turn.text[:LONGEST_ANSWER])


def _asks_for_a_time(clause: Clause, scene: Scene) -> bool:
    """ "Atende sábado?" does, of a professional or while choosing a time."""
    is_booking = scene.times_shown or directory.professionals_named(clause.text, ())
    return bool(is_booking and any(period.has_days for period in clause.periods))


def _answers(topics: list[str], clause: Clause, scene: Scene) -> list[Request]:
    plans = directory.plans_named(clause.text)
    if "price" in topics and not (plans or clause.says("PRIVATE")):
        plans = directory.plans_named(scene.text)
    about = Request(goal="info", plan=plans[0] if len(plans) == 1 else None).but(**_subject(clause, scene))
    return [Request(goal="list") if topic == "list" else about.but(topic=topic) for topic in topics]


def _subject(clause: Clause, scene: Scene) -> dict[str, object]:
    """What the clause names or, failing that, the rest of the message, the open request, or their next visit."""
    asked = scene.request or Request(goal="info")
    visit = next((each for each in scene.visits if each.pk in (asked.appointment, *asked.visits)), None)
    for text in (clause.text, scene.text):
        named, terms = scene.professionals_in(text), directory.terms_in(text)
        professional = named[0] if len(named) == 1 else None
        if professional or directory.is_about_a_service(terms):
            services = directory.services_meant(terms, professional) or directory.offered_by(professional)
            return {"services": tuple(services), "professional": professional}
    if asked.service:
        return {"services": (asked.service,), "professional": asked.professional}
    if visit is None and asked.goal != "book":
        visit = next(iter(scene.visits), None)
    if visit:
        return {"services": (visit.service_id,), "professional": visit.professional_id}
    return {"services": asked.services or tuple(directory.services_meant(directory.terms_in(scene.text)))}


def is_left_unanswered(clause: Clause, scene: Scene) -> bool:
    """A question of some substance, of which the reader knows nothing."""
    if not clause.text.endswith("?") or clause.verb or clause.periods:
        return False
    known = ("ANOTHER_TIME", "LATER", "EARLIER", "SAME_TIME", "SOONEST", "PRIVATE", "ANYONE", "ANOTHER_PROFESSIONAL")
    terms = directory.terms_in(CHAT.sub("", clause.text)) - directory.VAGUE
    is_named = directory.is_about_a_service(terms) or directory.professionals_named(clause.text, ())
    return bool(terms) and len(clause.text.split()) > 1 and not (is_named or any(map(clause.says, known)))
