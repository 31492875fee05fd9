"""SMS has no reactions, so a phone spells them out: `Liked “<our text>”`. Those words are not the patient's."""

import re
import unicodedata

from channels_app.models import Channel, Chat, Kind, Message, Origin
from channels_app.providers.events import Content
from channels_app.providers.registry import provider_for
from common.text import words_in

QUOTING = re.compile(r"(?P<before>[^“\"«„]{0,200})[“\"«„](?P<quote>.+)[”\"»“](?P<after>[^”\"»“]*)", re.DOTALL)
# An iPhone's words around the quote, folded. One that takes a reaction back has no emoji.
TAPBACKS = {
    "👍": "liked, curtiu, gostou de, le gusto, le gusta, le ha gustado, a aime, aime, gefallt, ha messo mi piace a",
    "❤️": "loved, amou, adorou, le encanto, le encanta, le ha encantado, a adore, adore",
    "👎": "disliked, nao curtiu, descurtiu, nao gostou de, no le gusto, no le gusta, no le ha gustado, n aime pas",
    "😂": "laughed at, riu de, le dio risa, se rio de, le hace gracia, le hizo gracia",
    "‼️": "emphasized, emphasised, enfatizou, destacou, exclamo por, enfatizo, destaco",
    "❓": "questioned, questionou, duvidou de, dudo sobre, cuestiono, pregunto por",
}
EMOJI_OF = {words: emoji for emoji, listed in TAPBACKS.items() for words in listed.split(", ")}
TAKES_BACK = re.compile(r"(?:removed|removeu|removid[oa]|retirou|dejo de|se quito|se ha quitado|quito|elimino)\b")
# The words beside an emoji in "Reacted 👍 to" and "👍 to".
BESIDE_AN_EMOJI = re.compile(
    r"(?:(?:reacted|reagiu|reacao|reacciono|ha reaccionado|a reagi) ?)?(?:(?:with|com|con|avec) ?)?(?:to|a|para|em|zu)?"
)
WITH_A_STICKER = re.compile(r"(?:reacted with|reagiu com|reacciono con) \w+ \w+ (?:to|a)")
MESSAGES_SEARCHED = 30
# A phone may cut a long quote short. A shorter one must be our whole message, or it may be the patient's own words.
SHORTEST_EXCERPT = 5


def without_our_words(chat: Chat, content: Content) -> Content:
    """A text that quotes one of ours, as a reaction to it or as a reply with only what the person added."""
    is_sms = chat.instance.traits.channel == Channel.SMS
    parts = QUOTING.fullmatch(content.text) if is_sms and content.kind == Kind.TEXT else None
    quoted = parts and _ours_that_says(chat, parts["quote"])
    if not (parts and quoted):
        return content
    around = f"{parts['before'].strip()} {parts['after'].strip()}".strip()
    emoji = _reaction_in(around)
    if emoji is not None:
        return Content(Kind.REACTION, emoji, quoted.provider_id)
    return Content.of_text(around, quoted.provider_id) if around else content


def _ours_that_says(chat: Chat, quote: str) -> Message | None:
    words = words_in(quote)
    if quote.rstrip(" \u200a").endswith(("…", "...")):
        words = words[:-1]  # the last one may be cut
    provider = provider_for(chat.instance)
    ours = chat.messages.exclude(origin=Origin.CONTACT).exclude(sent_at=None).order_by("-pk")[:MESSAGES_SEARCHED]
    for message in ours:
        sent = words_in(provider.plain_text(message))
        if words and (sent == words or (len(words) >= SHORTEST_EXCERPT and sent[: len(words)] == words)):
            return message
    return None


def _reaction_in(around: str) -> str | None:
    """The emoji that the words around a quote stand for, "" if they take one back, and None if a person wrote them."""
    words = " ".join(words_in(around))
    emoji = "".join(sign for sign in around if unicodedata.category(sign) in ("So", "Sk") or sign in "‼⁉\ufe0f\u200d")
    if TAKES_BACK.match(words) or WITH_A_STICKER.fullmatch(words):
        return ""
    if emoji:
        return emoji if BESIDE_AN_EMOJI.fullmatch(words) else None
    return EMOJI_OF.get(words)
