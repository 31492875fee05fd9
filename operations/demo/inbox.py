"""Model-written messages, answered by the real receptionist with no model, on a number that reaches nobody."""

from datetime import timedelta

import time_machine
from django.db.models import Count
from django.utils import timezone
from ulid import ULID

from agents.engine.turns import take_turn
from agents.models import Assistant
from channels_app.conversations.chats import open_chat
from channels_app.conversations.try_it import try_it_instance
from channels_app.inbound.intake import receive
from channels_app.models import Contact, Instance, Kind, Origin
from channels_app.outbound.sender import send_next
from channels_app.providers.events import Content, Party, Written

CONVERSATIONS = [
    ["Bom dia, preciso marcar um ultrassom", "de tireoide", "1", "2", "sim"],
    ["oi, quero marcar mamografia digital e ultrassom de mamas", "1", "pode marcar"],
    ["qual o preparo da ressonância de abdome total?", "obrigada!"],
    ["onde fica a unidade Taquaral?"],
    ["quanto custa o raio-x de tórax particular?"],
    ["queria marcar consulta de ortopedia semana que vem de manhã"],
    ["vocês emitem atestado para academia?"],
    ["minha guia foi negada, quero falar com uma pessoa"],
    ["quero marcar um eletrocardiograma", "2", "sim", "ah, preciso remarcar", "3", "sim"],
]
BETWEEN_CHATS = timedelta(minutes=17)
BETWEEN_MESSAGES = timedelta(seconds=40)


def fill_inbox() -> None:
    assistant, _is_new = Assistant.objects.update_or_create(defaults={"monthly_budget": 0})  # so that no model is paid
    instance = try_it_instance()
    alone = Contact.objects.annotate(count=Count("patients")).filter(count=1, patients__appointments=None)
    complete = alone.filter(
        patients__health_plan__name="Unimed", patients__cpf__gt="", patients__plan_card_number__gt=""
    )
    start = timezone.now() - BETWEEN_CHATS * len(CONVERSATIONS)
    for number, (contact, texts) in enumerate(zip(complete.order_by("pk"), CONVERSATIONS, strict=False)):
        with time_machine.travel(start + BETWEEN_CHATS * number) as clock:
            for text in texts:
                _exchange(instance, contact, text, clock)
    assistant.update(monthly_budget=None)


def _exchange(instance: Instance, contact: Contact, text: str, clock: time_machine.Traveller) -> None:
    chat = open_chat(instance, contact, address=contact.phone)
    party = Party(address=chat.address, phone=contact.phone, name=contact.patients.get().name)
    receive(instance, Written(str(ULID()), party, Origin.CONTACT, Content(Kind.TEXT, text), timezone.now()))
    clock.shift(timedelta(seconds=3))
    take_turn(chat.pk)
    for _message in chat.messages.filter(due_at__isnull=False):
        send_next(instance.pk)
    clock.shift(BETWEEN_MESSAGES)
