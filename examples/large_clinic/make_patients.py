"""Writes pacientes.csv: 8,000 made-up patients of Clínica Horizonte, the same at every run.

The CPFs are random numbers with right check digits, and say nothing of whoever may hold one.
"""

import csv
import random
import unicodedata
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path

from stdnum.br import cpf

FOLDER = Path(__file__).parent
PATIENTS = 8000
TODAY = date(2026, 1, 1)
WOMEN = """Adriana Alice Aline Amanda Ana Beatriz Bruna Camila Carolina Cecília Cláudia Cristina Daniela Débora Eliane
Fernanda Flávia Gabriela Heloísa Isabela Juliana Larissa Laura Letícia Lúcia Luíza Manuela Márcia Maria Mariana Natália
Patrícia Priscila Regina Renata Rosângela Sandra Simone Sofia Sônia Tatiane Valéria Vanessa Vera"""
MEN = """André Antônio Arthur Benedito Bernardo Bruno Caio Carlos Daniel Davi Diego Eduardo Fábio Felipe Fernando
Francisco Gabriel Guilherme Gustavo Heitor Henrique João Jorge José Leonardo Lucas Luiz Marcelo Marcos Matheus Miguel
Otávio Paulo Pedro Rafael Renato Ricardo Roberto Rodrigo Sérgio Thiago Vinícius"""
SURNAMES = """Almeida Alves Amaral Andrade Araújo Barbosa Barros Batista Bertolini Bueno Camargo Campos Cardoso Carvalho
Castro Conceição Correia Costa Cunha Dias Duarte Fernandes Ferrari Ferreira Franco Freitas Garcia Godoy Gomes Gonçalves
Leite Lima Lopes Machado Marques Martins Medeiros Melo Mendes Monteiro Moraes Moreira Nakamura Nascimento Nogueira Nunes
Oliveira Penteado Pereira Pinto Pires Prado Ramos Ribeiro Rocha Rodrigues Rossi Santos Silva Siqueira Soares Souza
Tanaka Teixeira Toledo Vieira Zanetti"""
NOTES = [
    "Prefere horários pela manhã",
    "Usa cadeira de rodas",
    "Ouve mal: falar por mensagem",
    "Pede nota fiscal para reembolso",
    "Vem de outra cidade: juntar os exames no mesmo dia",
]
LABELS = {"Check-up anual": 0.12, "Empresa parceira": 0.05, "Indicação médica": 0.08}

chance = random.Random(20)
names: set[str] = set()
cpfs = iter(chance.sample(range(10**6, 10**9), PATIENTS))


def new_name(sex: str, surname: str) -> str:
    while True:
        first = chance.choice((WOMEN if sex == "F" else MEN).split())
        middle = chance.choice(SURNAMES.split())
        if middle != surname and (name := f"{first} {middle} {surname}") not in names:
            names.add(name)
            return name


def new_cpf() -> str:
    start = f"{next(cpfs):09}"
    return cpf.format(next(filter(cpf.is_valid, (f"{start}{end:02}" for end in range(100)))))


def family(number: int, plans: list[str]) -> Iterator[dict[str, str]]:
    """People who share a phone and a plan. The first is the children's guardian."""
    surname, age, sex = chance.choice(SURNAMES.split()), chance.randint(19, 88), chance.choice("FFFMM")
    plan = "" if chance.random() < 0.25 else chance.choices(plans, [1 / rank for rank in range(1, len(plans) + 1)])[0]
    members = [(sex, age)]
    if chance.random() < 0.2:
        members += [("M" if sex == "F" else "F", max(19, age + chance.randint(-5, 5)))]
    children = chance.choice([0, 0, 1, 1, 2]) if 24 < age < 55 else 0
    members += [(chance.choice("FM"), chance.randint(0, min(15, age - 19))) for _child in range(children)]
    people = [new_name(sex, surname) for sex, _age in members]
    contract = chance.randrange(10**11)
    for place, (name, (sex, age)) in enumerate(zip(people, members, strict=True)):
        is_minor = age < 18
        plain = unicodedata.normalize("NFKD", name.split()[0]).encode("ascii", "ignore").decode().lower()
        yield {
            "Nome": name,
            "Celular": f"(19) 9555{number // 10000}-{number % 10000:04}",
            "Data de nascimento": f"{TODAY - timedelta(days=age * 365 + chance.randint(30, 360)):%d/%m/%Y}",
            "CPF": new_cpf() if chance.random() < (0.6 if is_minor else 0.93) else "",
            "E-mail": f"{plain}{number}{place}@example.com" if not is_minor and chance.random() < 0.7 else "",
            "Sexo": sex,
            "Convênio": plan or "Particular",
            "Carteirinha": f"0 {contract:011} {place:02}" if plan and chance.random() < 0.9 else "",
            "Responsável": people[0] if is_minor else "",
            "Etiquetas": ", ".join(
                label for label, share in LABELS.items() if not is_minor and chance.random() < share
            ),
            "Observações": chance.choice(NOTES) if chance.random() < 0.04 else "",
        }


def main() -> None:
    with (FOLDER / "convenios.csv").open(encoding="utf-8-sig") as coverage:
        plans = next(csv.reader(coverage, delimiter=";"))[2:]
    people = list(islice((person for number in count(1000) for person in family(number, plans)), PATIENTS))
    with (FOLDER / "pacientes.csv").open("w", encoding="utf-8", newline="") as file:
        sheet = csv.DictWriter(file, ["Prontuário", *people[0]], delimiter=";", lineterminator="\n")
        sheet.writeheader()
        sheet.writerows({"Prontuário": number, **person} for number, person in enumerate(people, 10001))


if __name__ == "__main__":
    main()
