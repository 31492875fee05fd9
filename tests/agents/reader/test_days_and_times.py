"""Seeded properties of the parser of days and times."""

import random
from datetime import date, datetime, time, timedelta

import pytest

from agents.reader.sentences import clauses_in
from agents.reader.when.periods import periods_in
from agents.reader.when.windows import Setting, windows_for

WEEKDAYS = {
    "pt": ["segunda", "terça", "quarta-feira", "qnta", "sexta", "sábado"],
    "en": ["Monday", "tues", "weds", "thursday", "fri", "Saturday"],
    "es": ["lunes", "martes", "miércoles", "jueves", "viernes", "sábado"],
}


def windows(text, today, **setting):
    periods = [period for clause in clauses_in(text) for period in periods_in(clause.text)]
    return windows_for(periods, Setting(today, **setting))


def some_day(chance):
    return date(2026, 1, 1) + timedelta(days=chance.randrange(1100))


def spellings(moment):
    day, month, hour, minute, twelve = moment.day, moment.month, moment.hour, moment.minute, (moment.hour - 1) % 12 + 1
    return [
        f"dia {day} as {hour}h{minute:02}",
        f"{day}/{month} {hour}:{minute:02}",
        f"dia {day} as {hour}e{minute:02}",
        f"{moment:%B} {day} at {twelve}:{minute:02}{moment:%p}",
        f"el {day} a las {hour}:{minute:02}",
        f"{moment:%Y-%m-%d %H:%M}",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_every_spelling_of_a_near_moment_reads_as_that_moment(seed):
    chance = random.Random(seed)
    for _ in range(60):
        today, clock = some_day(chance), time(chance.randint(7, 18), chance.choice([0, 15, 30, 45]))
        moment = datetime.combine(today + timedelta(days=chance.randrange(27)), clock)
        for text in spellings(moment):
            assert [(each.only_day, each.only_time) for each in windows(text, today)] == [(moment.date(), clock)], text


@pytest.mark.parametrize("language", WEEKDAYS)
def test_a_weekday_is_the_next_one_and_never_today(language):
    chance = random.Random(1)
    for _ in range(100):
        today, weekday = some_day(chance), chance.randrange(6)
        (window,) = windows(WEEKDAYS[language][weekday], today)
        assert window.only_day.weekday() == weekday
        assert 1 <= (window.only_day - today).days <= 7


@pytest.mark.parametrize("wording", ["qualquer dia menos {}", "nao posso {}", "{} nao da"])
def test_a_day_that_is_ruled_out_is_in_no_window(wording):
    chance = random.Random(2)
    for _ in range(50):
        today, weekday = some_day(chance), chance.randrange(6)
        (window,) = windows(wording.format(WEEKDAYS["pt"][weekday]), today)
        assert set(window.weekdays) == set(range(7)) - {weekday}


def test_a_us_clinic_reads_the_month_first():
    assert windows("4/5", date(2026, 3, 10), is_month_first=True)[0].only_day == date(2026, 4, 5)
    assert windows("4/5", date(2026, 3, 10))[0].only_day == date(2026, 5, 4)


def test_no_jumble_of_its_words_makes_it_fail_or_look_into_the_past():
    chance = random.Random(3)
    words = (
        "dia 31 0 99 30/2 29/2 as 24h 23:59 0h00 antes depois de ate e ou nao sexta amanha fevereiro 12am tarde next"
    )
    for _ in range(1500):
        today, text = some_day(chance), " ".join(chance.choices(words.split(), k=chance.randint(1, 8)))
        assert all((each.only_day or today) >= today - timedelta(days=1) for each in windows(text, today)), text
