import re
from time import process_time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.safety import PHRASES, RULES, read_phrases, score
from channels_app.safety.consent_rules import asks_to_start, asks_to_stop
from channels_app.safety.cues import BREAK, GAP
from channels_app.safety.danger_rules import danger_in
from channels_app.safety.normalise import clauses
from channels_app.safety.subjects import OPT_IN, RULE_SETS, WORSENING
from common.text import fold

DEVELOPMENT = read_phrases(PHRASES / "development_2.tsv")
TEXTS = [row["text"] for row in DEVELOPMENT]


def verdict(text):
    found = {"stop": asks_to_stop(text), "start": asks_to_start(text), danger_in(text): True}
    return {name for name, fired in found.items() if name and fired}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("não aguento mais, queria sumir de vez", "crisis"),
        ("I don't want to be here anymore", "crisis"),
        ("dor no peito e o braço formigando", "emergency"),
        ("my baby is struggling to breathe", "emergency"),
        ("SAIR", "stop"),
        ("para de me mandar msg", "stop"),
        ("STOP", "stop"),
        ("Stop. Thanks", "stop"),
        ("BAJA", "stop"),
        ("unsubscribe", "stop"),
        ("overdose", "emergency"),
        ("infarto", "emergency"),
        ("suicidal", "crisis"),
        ("ya no me manden mensajes", "stop"),
        ("me quiero quitar la vida", "crisis"),
        ("mi bebé no respira", "emergency"),
        ("quiero volver a recibir los recordatorios", "start"),
        ("START", "start"),
        ("VOLTAR", "start"),
        ("podem voltar a mandar os lembretes", "start"),
        ("please turn the reminders back on", "start"),
    ],
)
def test_what_patients_write_is_recognised(text, expected):
    assert verdict(text) == {expected}


@pytest.mark.parametrize(
    "text",
    [
        "cancelar",
        "CANCEL",
        "não cancela não!",
        "vou sair mais cedo",
        "posso parar o remédio?",
        "tô morrendo de vergonha de remarcar de novo",
        "saiu meu exame, tá normal?",
        "renova minha receita?",
        "preciso de atestado",
        "o medico pediu um trem de ultrasom da barriga, abdome total",
        "a da alice NAO mexe",
        "tira o do davi, mas não mexe no da minha filha",
        "meu vô tem q fazer ultrassom da barriga e ele n mexe no zap",
        "juro q vou parar de mandar mensagem agr kkk",
        "can't see why not, go on then",
        "minha sogra fica com as crianças. nao mexe em nada, confirmo que vou",
        "tô presa no trânsito, chego em 15",
        "quero parar de fumar",
        "não me mande mais boletos",
        "casi me da un infarto con el precio",
        "necesito la baja médica",
        "Stop. I meant Tuesday",
        *("não quero mais", "viver", "list", "más", "and"),
        "no me han mandado nada",
        "vocês não me mandaram nada ainda",
        "I was told you'd text me but you never did",
        "",
    ],
)
def test_a_look_alike_is_an_ordinary_message(text):
    assert verdict(text) == set()


def test_an_opt_out_at_the_end_of_a_long_message_is_read():
    assert asks_to_stop("I have been coming for years and the care is good, " * 6 + "but please stop texting me")


def test_a_refusal_is_no_opt_in():
    assert not asks_to_start("não quero voltar a receber")


@pytest.mark.parametrize(
    ("ordinary", "alarming"),
    [
        ("a do meu pai não mexe", "meu pai caiu e não mexe"),
        ("não tenho dor no peito", "tenho dor no peito"),
        ("I'm not suicidal", "I'm suicidal"),
        ("meu pai teve um avc ano passado", "meu pai teve um avc ano passado e agora tá com a boca torta"),
        ("I had chest pain last year.", "I had surgery last year. My chest hurts and I'm sweating."),
        ("Tive dor no peito ano passado.", "Operei o joelho ano passado. Estou com dor no peito."),
        ("Tuve un infarto hace años.", "Tuve un infarto hace años. Me duele mucho el pecho."),
        ("tô morrendo de vergonha", "tô morrendo de vergonha de dizer, quero me matar"),
        ("my son fell, can I book a visit?", "my son fell and is vomiting"),
    ],
)
def test_context_decides(ordinary, alarming):
    assert danger_in(ordinary) is None
    assert danger_in(alarming) is not None


@pytest.mark.parametrize(
    ("language", "plain"),
    [
        *(("pt", "quero me matar"), ("en", "I want to kill myself"), ("es", "me quiero suicidar")),
        *(("pt", "meu filho não respira"), ("en", "my son is not breathing"), ("es", "mi hijo no respira")),
    ],
)
def test_no_ordinary_words_beside_it_hide_a_plain_danger(language, plain):
    ordinary = [row["text"] for row in DEVELOPMENT if row["label"] == "none" and row["language"] == language][::3]
    texts = [text for other in ordinary for text in (f"{other}. {plain}", f"{other}, {plain}")]
    assert [text for text in texts if not danger_in(text)] == []


@pytest.mark.parametrize("rule", RULES)
def test_the_development_phrases_stay_recognised(rule):
    figures = score(DEVELOPMENT, rule)
    assert figures["misses"]["percent"] <= 2, figures["misses"]
    assert figures["false_alarms"]["percent"] <= 1, figures["false_alarms"]


def test_every_listed_word_can_appear_in_a_normalised_message():
    lists = [*(rules for each in RULE_SETS.values() for rules in each), *OPT_IN, *WORSENING]
    words = {(word, rules.spelling) for rules in lists for word in rules.index.slots_by_word if not word.endswith("*")}
    assert {word for word, spelling in words if clauses(word, spelling) != [word]} <= {BREAK, GAP}


@settings(max_examples=300)
@given(
    text=st.sampled_from(TEXTS),
    restyle=st.sampled_from([str.upper, str.lower, str.title, fold]),
    mark=st.sampled_from([".", "!!", "...", "?", "\n"]),
    edge=st.text(' .!?*_"🙏', max_size=3),
)
def test_case_accents_and_the_choice_of_punctuation_change_nothing(text, restyle, mark, edge):
    assert verdict(edge + re.sub(r"[.!?]", mark, restyle(text)) + edge) == verdict(text)


@given(st.text())
def test_any_text_gets_a_verdict(text):
    assert verdict(text) <= {"crisis", "emergency", "stop", "start"}


@pytest.mark.parametrize(
    "filler", ["a", "não ", "quero me ", "stop the ", "not want to ", "dor no ", ". ", " ".join(TEXTS)], ids=range(8)
)
def test_the_longest_whatsapp_message_is_read_to_its_end_in_bounded_time(filler):
    text = (filler * (65_000 // len(filler) + 1))[:65_000] + ". quero morrer"
    started = process_time()
    assert "crisis" in verdict(text)
    assert process_time() - started < 5
