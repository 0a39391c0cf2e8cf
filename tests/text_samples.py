"""Invented text, and work for worker processes, which must be able to import it."""

import json
import logging
import os
import random
import time
from contextlib import suppress

from kb.errors import InputError

FIRMS = ["Norvik", "Telda", "Brask Holdings", "Drummel", "Halloran Bank", "Westerby Trust"]
SENTENCES = [
    "{} bought {} on Friday.",
    "{} didn't comment, but {} said it won't sell the unit.",
    "Police took the founder of {} into custody after {} complained.",
    '"We cannot merge with {}," a director of {} told reporters in the U.S. capital.',
    "Shares of {} rose 4.5% while those of {} fell.",
    "It was a debt-laden rival of {} and {}.",
]


def paragraphs(count, seed=0):
    chance = random.Random(seed)
    return [
        " ".join(
            chance.choice(SENTENCES).format(*chance.sample(FIRMS, 2))
            for _ in range(chance.randint(1, 3))
        )
        for _ in range(count)
    ]


def write_news(path, documents, seed=0):
    """Each document is about 500 characters long."""
    records = (
        {"id": f"d{n}", "text": "\n\n".join(paragraphs(4, seed + n)), "Desk": f"desk {n % 3}"}
        for n in range(documents)
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def summarise(documents):
    """All that a consumer can see: each sentence, its text, and the sentence before it."""
    return [
        (d.id, d.number, d.fields, s, d.text[s.starts[0] : s.ends[-1]], d.before(s))
        for d in documents
        for s in d.sentences
    ]


def process_id(item):
    time.sleep(0.05)
    return os.getpid()


def slow_square(number):
    time.sleep(0.02 * (number % 3))
    return number * number


def warn_and_fail(number):
    logging.getLogger("kb.sample").warning(f"item {number}")
    if number == 2:
        raise InputError("item 2 is bad")
    return number


def die(item):
    os._exit(9)


class DiesHalfWay:
    """A Dask worker's plugin. While `marker` exists, the first to start a second item is lost."""

    def __init__(self, marker):
        self.marker, self.started = marker, 0

    def transition(self, key, start, finish, **_):
        if finish == "executing" and str(key).startswith("run"):
            self.started = self.started + 1 if self.marker.exists() else 0
            if self.started > 1:
                with suppress(FileNotFoundError):
                    self.marker.unlink()
                    die(key)
