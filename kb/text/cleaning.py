"""Make text as people save it look like the text that the parser was trained on.

Everything here works on chunks, the runs of characters between white space, so line breaks and
runs of spaces never reach the parser, and every token keeps its place in the text as given.
"""

import re
import unicodedata
from collections.abc import Sequence

from kb import lexicon
from kb.grammar import FUNCTION_WORDS

MAX_HEADLINE_WORDS = 30
# The tokenizer's time grows with the square of a chunk's length. A longer one is one token.
MAX_CHUNK = 100

REPLACEMENTS = {
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"},
}
INVISIBLE = "\u00ad\u200c-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e007f"
EMOJI = "\u203c\u2049\u20e3\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
CONTROL = "\x00-\x1f\x7f-\x9f\u200b\ud800-\udfff\ufffc"
IS_INVISIBLE = re.compile(f"[{INVISIBLE}]").match
IS_GAP = re.compile(f"[{EMOJI}{CONTROL}]").match
# A terminal's colour codes, and the asterisks that open or close emphasis in Markdown.
MARKUP = re.compile(r"\x1b\[[\d;]*m|(?<![\w*])\*{1,3}(?=[^*])|(?<=[^*])\*{1,3}(?![\w*])")

# Title Case leaves these words in lower case.
MINOR_WORDS = frozenset(
    "a about after against amid an and as at before but by for from in into nor of off on onto or "
    "out over per than the to under up v vs via with".split()
)
LETTERS = re.compile(r"[^\W\d_]+")
# A word with its accents, but not a letter of "U.S.", "B2B" or "AT&T".
WORD = re.compile(r"(?<![\w.&\u0300-\u036f])(?:[^\W\d_][\u0300-\u036f]*)++(?![\w&]|\.\w)")
ENDINGS = frozenset("s t d m ll re ve".split())
RARE_NOUN = 8


def clean_chunk(chunk: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """The clean text, and where in the chunk each of its characters starts and ends.

    Accents are composed and quotes straightened. Emoji, markup and invisible characters go,
    though an emoji between two words leaves a space.
    """
    if chunk.isascii() and chunk.isprintable() and "*" not in chunk:
        return chunk, range(len(chunk)), range(1, len(chunk) + 1)
    letters: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    gap = False
    markup = {place for found in MARKUP.finditer(chunk) for place in range(*found.span())}
    for place, character in enumerate(chunk):
        if place in markup or IS_INVISIBLE(character):
            continue
        if IS_GAP(character):
            gap = True
            continue
        start, text = place, REPLACEMENTS.get(character, character)
        if letters and gap and text[0].isalnum() and letters[-1] not in "\"'([$":
            text = " " + text
        elif letters and unicodedata.combining(character):
            start, text = starts.pop(), letters.pop() + text
            ends.pop()
        gap = False
        for letter in unicodedata.normalize("NFC", text):
            letters.append(letter)
            starts.append(start)
            ends.append(place + 1)
    return "".join(letters), starts, ends


def split_chunks(passage: str) -> list[str]:
    """The chunks of a passage, each as long as it was, with a headline in ordinary case."""
    chunks = passage.split()
    if len(chunks) < 2:
        return chunks
    shouted = passage.isupper()
    if not shouted and not _is_title(chunks):
        return chunks
    first = next((number for number, chunk in enumerate(chunks) if LETTERS.search(chunk)), 0)
    return [_restore_case(chunk, shouted, number == first) for number, chunk in enumerate(chunks)]


def _is_title(chunks: list[str]) -> bool:
    """ "Former Mayor Arrested in Bribery Inquiry", but not "Norvik bought Telda"."""
    if len(chunks) > 2 * MAX_HEADLINE_WORDS:
        return False
    capitals = 0
    for chunk in chunks:
        word = LETTERS.search(chunk)
        if word is None or word[0] in MINOR_WORDS or chunk[: word.start()][-1:].isdigit():
            continue
        if word[0].islower():
            return False
        capitals += 1
    return 2 <= capitals <= MAX_HEADLINE_WORDS


def _restore_case(chunk: str, shouted: bool, first: bool) -> str:
    def restore(match: re.Match[str]) -> str:
        word = match[0]
        plain = unicodedata.normalize("NFC", word).lower()
        if len(word.lower()) != len(word) or word in ("I", "US"):
            return word
        if not shouted and not word[1:].islower() and len(word) > 1:
            return word
        before = chunk[: match.start()]
        if len(before) > 1 and before[-1] in "'’" and plain in ENDINGS:
            return word.lower()
        if not _is_name(plain) and not re.match("['’]\\w{3}", chunk[match.end() :]):
            opens = first and not LETTERS.search(before)
            return word[0] + word[1:].lower() if opens else word.lower()
        # A short unknown word in capitals is more often an acronym than a name.
        return word[0] + word[1:].lower() if len(plain) > 3 else word

    return WORD.sub(restore, chunk) if len(chunk) <= MAX_CHUNK else chunk


def _is_name(word: str) -> bool:
    """Unknown, or only a rare noun: in a headline, "John" and "Apple" are seldom things."""
    if not lexicon.is_common_word(word):
        return True
    uses = lexicon.parts_of_speech(word)
    rare = set(uses) == {"n"} and 0 < lexicon.frequency(word, "n") == uses["n"] <= RARE_NOUN
    return rare and word not in FUNCTION_WORDS and not lexicon.verbs_of(word)
