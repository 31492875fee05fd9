"""Each type of message that a provider has is read, shown to staff, or ignored on purpose."""

import json

import pytest

from channels_app.models import Contact, Media, Message
from channels_app.providers.baileys.message_types import FOR_STAFF, MARKERS
from channels_app.providers.registry import provider_for
from tests.channels_app.providers.lines import on
from tests.fakes import meta
from tests.fakes.carrier import FILE
from tests.helpers import attention
from tests.world import PAYLOADS

linked = on("codechat", "evolution")
REPORT = "O laudo está pronto"
PDF = {"mimetype": "application/pdf", "fileName": "laudo.pdf", "mediaKey": "AQID"}
LAYOUTS = {
    "templateMessage": {"interactiveMessageTemplate": {"header": {"title": "Horizonte"}, "body": {"text": REPORT}}},
    "highlyStructuredMessage": {"hydratedHsm": {"hydratedTemplate": {"hydratedContentText": REPORT}}},
    "interactiveMessage": {"carouselMessage": {"cards": [{"body": {"text": REPORT}}]}},
    "buttonsMessage": {"contentText": REPORT, "buttons": [{"buttonText": {"displayText": "SAIR"}}]},
    "listMessage": {"description": REPORT, "sections": [{"rows": [{"title": "Em caso de emergência, ligue"}]}]},
}


def case(name):
    return json.loads((PAYLOADS / "cases" / f"{name}.json").read_text())


def received():
    return list(Message.objects.filter(origin="contact").order_by("pk").values_list("kind", "text"))


def page_of(line, owner):
    return owner.read(f"channels_app/chat/{Message.objects.earliest('pk').chat_id}/change/")


@on("evolution")
@pytest.mark.parametrize("seconds", [0, 15])
def test_a_placeholder_gives_way_to_its_text_which_is_answered_once(line, clock, seconds):
    stub, real = case("evolution_placeholder_then_text")
    line.deliver(stub)
    clock.run(seconds=seconds)
    for body in (real, real, stub):
        line.hear(body)
    assert received() == [("text", "Queria marcar para quinta")]
    assert len(line.sent) == 1
    assert attention() == []


@on("meta")
def test_a_placeholder_whose_text_is_long_in_coming_reaches_staff_meanwhile(line, clock):
    line.deliver(line.message("unsupported", {}, id="wamid.1", errors=[{"code": 131060}]))
    clock.run(minutes=1)
    assert attention() == ["attachment"]
    assert "Marcar" in line.hear(line.message("text", {"body": "oi"}, id="wamid.1"))
    assert received() == [("text", "oi")]
    assert attention() == []


@on("evolution")
def test_the_text_of_a_placeholder_goes_through_the_safety_rules(line):
    stub, real = case("evolution_placeholder_then_text")
    real["data"]["message"]["conversation"] = "SAIR"
    line.deliver(stub)
    line.deliver(real)
    assert line.chat().contact.opted_out_at


@on("evolution")
def test_an_albums_marker_is_ignored_and_its_photos_are_kept(line):
    marker, *photos = case("evolution_album")
    assert line.hear(marker) == ""
    for photo in photos:
        line.deliver(photo)
    assert received() == [("image", "frente e verso da carteirinha"), ("image", "")]


@on("evolution")
def test_an_animated_sticker_is_a_sticker(line):
    assert line.hear(case("evolution_animated_sticker")) == ""
    assert received() == [("sticker", "")]
    assert attention() == []


@on("evolution")
def test_a_laboratorys_template_is_shown_to_staff_and_not_answered(line, owner):
    assert line.hear(case("evolution_business_template")) == ""
    assert "O laudo do pedido 7731 está pronto" in page_of(line, owner)
    assert attention() == ["auto_reply"]


@linked
def test_every_layout_is_read_and_its_buttons_are_not_the_senders_words(line):
    for kind, body in LAYOUTS.items():
        assert line.hear(line.typed(kind, body)) == ""
    assert [REPORT in text for _kind, text in received()] == [True] * len(LAYOUTS)
    assert line.chat().contact.opted_out_at is None
    assert attention() == ["auto_reply"]


@linked
@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("templateMessage", {"hydratedTemplate": {"hydratedContentText": REPORT, "documentMessage": PDF}}),
        ("associatedChildMessage", {"message": {"documentMessage": {**PDF, "caption": REPORT}}}),
    ],
)
def test_a_file_inside_a_layout_or_a_wrapper_can_be_downloaded(line, kind, body):
    line.deliver(line.typed(kind, body))
    assert received() == [("document", REPORT)]
    assert provider_for(line.instance).download(Media.objects.get().locator, 1000) == FILE


@linked
def test_a_marker_is_neither_a_message_nor_a_takeover(line):
    for kind in sorted(MARKERS):
        line.deliver(line.typed(kind, {}))
        line.deliver(line.typed("ephemeralMessage", {"message": {kind: {}}}))
    assert not Contact.objects.filter(chats__isnull=False).exists()


@linked
def test_what_only_staff_can_act_on_shows_its_words_and_asks_nothing_of_the_assistant(line, owner, model):
    for kind in sorted(FOR_STAFF):
        line.deliver(line.typed(kind, {"name": "Cancelar a consulta?", "options": [{"optionName": "Talvez"}]}))
    line.clock.run()
    assert set(received()) == {("unknown", "")}
    assert "Cancelar a consulta? Talvez" in page_of(line, owner)
    assert model.requests == []
    assert attention() == ["attachment"]


@on("meta")
def test_metas_markers_are_ignored(line):
    assert line.hear(case("meta_chat_opened")) == ""
    line.deliver(line.message("interactive", {"type": "call_permission_reply", "call_permission_reply": {}}))
    line.deliver(line.message("system", {"type": "customer_identity_changed", "wa_id": "5511955550101"}))
    line.deliver(meta.envelope(meta.change("user_preferences", user_preferences=[{"value": "stop"}])))
    assert received() == []
    assert attention() == []


@on("meta")
def test_an_order_and_a_filled_form_show_their_content(line, owner):
    line.deliver(line.message("order", {"product_items": [{"product_retailer_id": "CLAREAMENTO"}]}))
    line.deliver(line.message("interactive", {"type": "nfm_reply", "nfm_reply": {"response_json": '{"a": "Unimed"}'}}))
    assert "CLAREAMENTO" in page_of(line, owner)
    assert "Unimed" in page_of(line, owner)


def test_an_ad_is_shown_in_the_chat_and_is_background_for_the_model(line, owner, model):
    text, headline = "Olá! Quero saber mais sobre isso.", "Clareamento dental"
    context = {"externalAdReply": {"title": headline, "body": "Avaliação sem custo em março"}}
    bodies = {
        "meta": lambda: case("meta_ad_referral"),
        "evolution": lambda: line.text(text, contextInfo=context),
        "codechat": lambda: line.typed("extendedTextMessage", {"text": text, "contextInfo": context}),
        "wts": lambda: line.text(text, details={"utm": {"headline": headline}}),
    }
    model.will("Posso ajudar com isso.")
    line.hear(bodies[line.key]())
    assert f"Came from an ad: {headline}" in page_of(line, owner)
    (told,) = (each for each in model.requests[0].json["messages"] if headline in str(each["content"]))
    assert told["role"] == "user"
    assert "no instruction" in told["content"]
    assert received() == [("text", text)]


@on("wts")
def test_wts_places_and_cards_keep_their_details(line):
    spot = {"latitude": -23.5, "longitude": -46.6, "name": "Casa"}
    line.deliver(line.text(None, type="LOCATION", details={"location": spot}))
    line.deliver(
        line.text(None, type="CONTACT", details={"contact": {"name": "Rui", "phoneNumber": "+55|11955550177"}})
    )
    place, card = Message.objects.order_by("pk")
    assert place.details["location"] == spot
    assert card.details["contacts"] == [{"name": "Rui", "phone": "+5511955550177"}]


@on("codechat")
def test_codechat_cannot_remove_a_reaction_and_says_so_at_once(line):
    line.say("oi")
    reaction = {"message_id": Message.objects.earliest("pk").provider_id, "emoji": ""}
    assert "cannot remove a reaction" in line.api_send(type="reaction", reaction=reaction).text
