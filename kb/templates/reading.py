"""From a template's words to its tree. The lexicon settles every choice; docs/templates.md."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from kb import grammar, lexicon
from kb.errors import TemplateError
from kb.templates import tree
from kb.templates.tokens import DETERMINER, POSSESSIVE, PREPOSITION, WORD, Token, unreadable
from kb.templates.tree import ADJECTIVE, ADVERB, NOUN, VARIABLE, VERB, Edge, Node

_AUXILIARIES = grammar.BE | grammar.HAVE | grammar.DO | grammar.MODALS
_NOT_ADVERBS = grammar.PARTICLES | grammar.words("more most less much")


def _lemma(token: Token, pos: str) -> str:
    word, underscore, particle = token.text.partition("_") if pos == VERB else (token.text, "", "")
    if pos not in (NOUN, VERB):
        return word
    if token.mark:
        base = word if lexicon.frequency(word, pos) else lexicon.known_lemma(word, pos) or word
    elif pos == NOUN and token.capitalised:
        base = lexicon.lemma(word, "NNP")
    else:
        base = lexicon.guess_lemma(word, pos)
    return base + underscore + particle


def _is(token: Token, pos: str, among: str = "nvar") -> bool:
    """Whether a word is marked as, or else is usually, this part of speech."""
    return token.kind == WORD and (token.mark or lexicon.usual_pos(token.text, among)) == pos


def _can_be_verb(token: Token) -> bool:
    if token.kind != WORD or token.mark:
        return token.mark == VERB
    word = token.text
    return "_" in word or word in _AUXILIARIES or lexicon.known_lemma(word, VERB) is not None


def _is_only_verb(token: Token) -> bool:
    return _is(token, VERB) and not token.mark and not lexicon.usual_pos(token.text, "nar")


def _is_adverb(token: Token) -> bool:
    return _is(token, ADVERB) and (bool(token.mark) or token.text not in _NOT_ADVERBS)


def _is_participle(token: Token) -> bool:
    verb = token.text.partition("_")[0]
    return token.kind == WORD and not token.mark and lexicon.is_participle(verb)


def _is_gerund(token: Token) -> bool:
    verb = token.text.partition("_")[0]
    inflected = verb.endswith("ing") and lexicon.known_lemma(verb, VERB) not in (None, verb)
    return token.kind == WORD and not token.mark and inflected


@dataclass(frozen=True)
class Reader:
    text: str
    tokens: list[Token]

    def readings(self) -> Iterator[Node]:
        """Every reading, the one that counts first. If there is none, the first error is raised."""
        errors = []
        attempts = list(self._attempts())
        for attempt in attempts:
            try:
                yield attempt()
            except TemplateError as error:
                errors.append(error)
        if len(errors) == len(attempts):
            raise errors[0]

    def _attempts(self) -> Iterator[Callable[[], Node]]:
        tokens = self.tokens
        bare = [token for token in tokens if token.kind != DETERMINER]
        if len(bare) == 2 and bare[0].kind == WORD and bare[1].kind == VARIABLE:
            yield from self._modifier_readings(
                bare[0], bare[1], determined=bare[0] is not tokens[0]
            )
        places = [at for at in range(len(tokens)) if self._may_open_predicate(at)]
        verbs = [at for at in places if _can_be_verb(tokens[at])]
        unknown = [at for at in places if not lexicon.is_common_word(tokens[at].text)]
        verbs.sort(key=lambda at: not tokens[at].mark)
        for at in verbs + unknown:
            if tokens[at].mark in ("", VERB):
                yield partial(self._sentence, at)
        for at in places:
            if _is(tokens[at], ADJECTIVE, "na") and self._ends_phrase(tokens[at + 1 :]):
                yield partial(self._adjective_phrase, tokens[:at], tokens[at:])
        yield partial(self._noun_phrase_with_prepositions, tokens)
        for at in places:
            if not tokens[at].mark and at not in verbs:
                yield partial(self._sentence, at)

    def _modifier_readings(
        self, word: Token, filler: Token, determined: bool
    ) -> Iterator[Callable[[], Node]]:
        """A word that modifies the variable: "losing X", "dead X", "murder/n X" (a victim)."""

        def reading(pos: str, relation: str) -> Callable[[], Node]:
            return lambda: Node(_lemma(word, pos), pos, ((relation, tree.variable(filler.text)),))

        if _is_gerund(word):
            yield reading(VERB, tree.SUBJECT)
        elif _is_participle(word):
            yield reading(VERB, tree.OBJECT)
        elif determined or not _can_be_verb(word):
            if _is(word, ADJECTIVE, "na"):
                yield reading(ADJECTIVE, tree.SUBJECT)
            elif word.mark == NOUN or (determined and _is(word, NOUN, "na")):
                yield reading(NOUN, tree.OBJECT)

    def _may_open_predicate(self, at: int) -> bool:
        token = self.tokens[at]
        if token.kind != WORD or (at and self.tokens[at - 1].kind not in (WORD, VARIABLE)):
            return False
        following = self.tokens[at + 1 : at + 2]
        if at or token.mark or not following or following[0].text != "of":
            return True
        return token.text in grammar.VERBS_WITH_OF or not lexicon.known_lemma(token.text, NOUN)

    @staticmethod
    def _ends_phrase(rest: list[Token]) -> bool:
        return not rest or rest[0].kind == PREPOSITION

    def _sentence(self, at: int) -> Node:
        while at and _is_adverb(self.tokens[at - 1]):
            at -= 1
        return self._clause(self.tokens[:at], self.tokens[at:])

    def _subject(self, tokens: list[Token], relation: str = tree.SUBJECT) -> list[Edge]:
        return [(relation, self._noun_phrase_with_prepositions(tokens))] if tokens else []

    def _adjective_phrase(self, subject: list[Token], tokens: list[Token]) -> Node:
        edges = self._subject(subject) + self._prepositions(tokens[1:])
        return tree.node(tokens[0].text, ADJECTIVE, edges)

    def _clause(self, subject: list[Token], tokens: list[Token]) -> Node:
        adverbs, passive, (head, *rest) = self._verb_group(tokens)
        if head.kind != WORD or head.mark not in ("", VERB) or head.text in grammar.MODALS:
            raise unreadable(self.text, head, "stands where a verb should.")
        verb = _lemma(head, VERB)
        if verb == "be" and rest and _is(rest[0], ADJECTIVE, "na") and self._ends_phrase(rest[1:]):
            return self._adjective_phrase(subject, rest)
        verb, rest = self._join_particle(verb, rest)
        objects, phrases = self._split_at_preposition(rest)
        while objects and _is_adverb(objects[-1]):
            adverbs.append(objects.pop())
        edges = [(tree.MANNER, Node(adverb.text, ADVERB)) for adverb in adverbs]
        takes_verb = objects and (verb == "help" or objects[0].mark or _is_gerund(objects[0]))
        if takes_verb and self._opens_clause(objects + phrases):
            edges.append(("to", self._clause([], objects + phrases)))
            return tree.node(verb, VERB, self._subject(subject) + edges)
        edges += self._objects(verb, objects) + self._prepositions(phrases)
        by_agent = _is_participle(head) and head.text != verb and rest and rest[0].text == "by"
        if passive or by_agent:
            return tree.node(verb, VERB, self._active(verb, subject, edges, head))
        return tree.node(verb, VERB, self._subject(subject) + edges)

    @staticmethod
    def _verb_group(tokens: list[Token]) -> tuple[list[Token], bool, list[Token]]:
        """Take auxiliaries and adverbs off the front, and tell whether they make a passive."""
        adverbs, passive = [], False
        while len(tokens) > 1:
            word = "" if tokens[0].mark else tokens[0].text
            after = next((token for token in tokens[1:] if not _is_adverb(token)), tokens[-1])
            if word in grammar.BE or word in ("get", "gets", "got"):
                passive = _is_participle(after)
                auxiliary = passive or (_is_gerund(after) and after.text != "willing")
            elif word in grammar.HAVE:
                auxiliary = _is_participle(after)
            elif word in grammar.DO:
                auxiliary = _is(after, VERB)
            else:
                auxiliary = word in grammar.MODALS and after.kind == WORD
            if not auxiliary and not (_is_adverb(tokens[0]) and tokens[1].kind == WORD):
                break
            adverbs += [] if auxiliary else tokens[:1]
            tokens = tokens[1:]
        return adverbs, passive, tokens

    def _join_particle(self, verb: str, rest: list[Token]) -> tuple[str, list[Token]]:
        """Both "take over X" and "take X over" have the verb take_over."""
        for at, token in enumerate(rest if "_" not in verb else []):
            if token.kind != VARIABLE and token.text in grammar.PARTICLES and not token.mark:
                known = at == 0 and grammar.is_particle_verb(verb, token.text)
                if known or self._ends_phrase(rest[at + 1 :]):
                    return f"{verb}_{token.text}", rest[:at] + rest[at + 1 :]
            if token.text == "out_of" and not token.mark:
                return f"{verb}_out", [*rest[:at], replace(token, text="of"), *rest[at + 1 :]]
            if token.kind == PREPOSITION:
                break
        return verb, rest

    @staticmethod
    def _split_at_preposition(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
        for at, token in enumerate(tokens):
            if token.kind == PREPOSITION:
                return tokens[:at], tokens[at:]
            if token.types == ("time",) and all(
                t.kind == PREPOSITION for t in tokens[at + 1 :][:1]
            ):
                time = Token(PREPOSITION, tree.TIME, token.start, token.end)
                return tokens[:at], [time, *tokens[at:]]
        return list(tokens), []

    def _opens_clause(self, tokens: list[Token], after_to: bool = False) -> bool:
        """Whether words after a verb or a preposition are a verb's phrase, and not a noun's."""
        first, rest = tokens[0], tokens[1:]
        while _is_adverb(first) and rest:
            first, rest = rest[0], rest[1:]
        if first.mark or not _can_be_verb(first):
            return first.mark == VERB
        if "_" in first.text or (rest and rest[0].kind in (VARIABLE, DETERMINER)):
            return True
        if _is_gerund(first):
            return not rest or not lexicon.frequency(first.text, NOUN)
        return after_to and _is(first, VERB) and _lemma(first, VERB) == first.text

    def _objects(self, verb: str, tokens: list[Token]) -> list[Edge]:
        if not tokens:
            return []
        *before, last = tokens
        if _is(last, ADJECTIVE, "na") and (last.mark or not before or before[-1].kind == VARIABLE):
            return [*self._objects("", before), (tree.COMPLEMENT, Node(last.text, ADJECTIVE))]
        if len(tokens) > 1 and tokens[0].kind == VARIABLE and tokens[1].kind != POSSESSIVE:
            first, second = tree.variable(tokens[0].text), tokens[1:]
            if verb in grammar.DATIVE_VERBS and not second[-1].mark:
                return [(tree.OBJECT, self._noun_phrase(second)), ("to", first)]
            if verb in grammar.NAMING_VERBS and not second[-1].mark:
                return [(tree.OBJECT, first), ("as", self._noun_phrase(second))]
        return [(tree.OBJECT, self._noun_phrase(tokens))]

    def _active(
        self, verb: str, subject: list[Token], edges: list[Edge], head: Token
    ) -> list[Edge]:
        """Give a passive's arguments their active relations."""
        renamed, relation = {}, tree.OBJECT
        if subject and any(each == tree.OBJECT for each, _ in edges):
            if verb in grammar.DATIVE_VERBS:
                relation = "to"
            elif verb in grammar.NAMING_VERBS:
                renamed[tree.OBJECT] = "as"
            else:
                raise unreadable(self.text, head, "is passive but has an object. Write the active.")
        active = self._subject(subject, relation)
        for each, child in edges:
            if each == "by" and child.pos != VERB and tree.SUBJECT not in dict(active):
                active.append((tree.SUBJECT, child))
            else:
                active.append((renamed.get(each, each), child))
        return active

    def _prepositions(self, tokens: list[Token]) -> list[Edge]:
        edges: list[Edge] = []
        while tokens:
            preposition, rest = tokens[0], tokens[1:]
            if not rest or rest[0].kind == PREPOSITION:
                raise unreadable(self.text, preposition, "needs a noun or a variable after it.")
            if preposition.text != tree.TIME and self._opens_clause(rest, preposition.text == "to"):
                clause = self._clause([], rest)
                if clause.pos != VERB or tree.SUBJECT in dict(clause.edges):
                    raise unreadable(self.text, rest[0], "must be an active verb here.")
                return [*edges, (preposition.text, clause)]
            more, tokens = self._split_at_preposition(rest[1:])
            timed = rest[0].types == ("time",) and preposition.text in grammar.TIME_PREPOSITIONS
            relation = tree.TIME if timed and not more else preposition.text
            edges.append((relation, self._noun_phrase([rest[0], *more])))
        return edges

    def _noun_phrase_with_prepositions(self, tokens: list[Token]) -> Node:
        more, phrases = self._split_at_preposition(tokens[1:])
        head = self._noun_phrase([tokens[0], *more])
        if head.pos == VARIABLE and phrases:
            raise unreadable(self.text, phrases[0], "needs a verb or a noun before it.")
        return tree.node(head.word, head.pos, [*head.edges, *self._prepositions(phrases)])

    def _noun_phrase(self, tokens: list[Token]) -> Node:
        *before, head = tokens
        edges: list[Edge] = []
        owners = [at for at, token in enumerate(before) if token.kind == POSSESSIVE]
        if owners and owners[-1]:
            edges.append((tree.POSSESSOR, self._noun_phrase(before[: owners[-1]])))
            before = before[owners[-1] + 1 :]
        elif before and before[0].kind == DETERMINER:
            before = before[1:]
        edges += [(tree.MODIFIER, self._noun(token)) for token in before]
        if head.kind == VARIABLE and edges:
            raise unreadable(
                self.text,
                head,
                "is a whole noun phrase, so it needs a verb or preposition before it.",
            )
        if len(tokens) == 1 and _is_only_verb(head) and not _is_gerund(head):
            raise unreadable(self.text, head, "is a verb where a noun should be. Mark it /n.")
        noun = self._noun(head)
        return tree.node(noun.word, noun.pos, edges)

    def _noun(self, token: Token) -> Node:
        if token.kind == VARIABLE:
            return tree.variable(token.text)
        if token.kind != WORD or token.mark not in ("", NOUN) or "_" in token.text:
            raise unreadable(self.text, token, "stands where a noun or a variable should.")
        return Node(_lemma(token, NOUN), NOUN)
