"""Chat spelling brought to one form, so that each rule is written once."""

import re

from common.text import fold

SPELLINGS = {
    "nao": "n nn naum",
    "estou": "tou",
    "esta": "ta tah",
    "estao": "tao",
    "que": "q",
    "para": "pra",
    "voce": "vc ce",
    "voces": "vcs ces",
    "muito": "mt mto muita mta",
    "mais": "+",
    "porque": "pq",
    "tambem": "tb tbm",
    "hoje": "hj",
    "comigo": "cmg",
    "quero": "qro kero",
    "queria": "qria keria",
    "mensagem": "msg msgs mensagens mensagen msgm",
    "ninguem": "ngm",
    "depois": "dps",
    "mesmo": "msm",
    "por favor": "pf pfv pfvr pff",
    "please": "pls plz",
    "you": "u",
    "your": "ur",
    "want to": "wanna",
    "going to": "gonna",
    "do not": "dont",
    "does not": "doesnt",
    "did not": "didnt",
    "is not": "isnt",
    "will not": "wont",
    "can not": "cant cannot",
    "i am": "im",
    "i have": "ive",
    "i would": "id",
    "he is": "hes",
    "she is": "shes",
    "there is": "theres",
}
STANDARD = {typed: word for word, spellings in SPELLINGS.items() for typed in spellings.split()}
CLAUSE_END = re.compile(r"[.,;!?\n:()]+|\s-\s|\b(?:mas|porem|but)\b")


def clauses(text: str) -> list[str]:
    folded = re.sub(r"([a-z])\1{2,}", r"\1", re.sub(r"['’`]", "", fold(text)))
    split = (re.findall(r"[a-z0-9+]+", clause) for clause in CLAUSE_END.split(folded))
    return [" ".join(STANDARD.get(word, word) for word in words) for words in split if words]


def any_of(*patterns: str) -> re.Pattern[str]:
    """One pattern for whole words. In each part, " ~ " stands for up to four other words."""
    return re.compile(r"\b(?:" + "|".join(patterns).replace(" ~ ", r" (?:\w+ ){0,4}") + r")\b")
