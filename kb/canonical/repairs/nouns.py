"""Mistakes in noun phrases: a wrong tag, a name cut in two, a phrase hung on the wrong word."""

from kb import grammar, lexicon
from kb.canonical import classes
from kb.canonical.graph import SentenceGraph
from kb.canonical.times import is_date_phrase, is_time
from kb.templates.tree import NOUN, VERB

NOMINAL_DEPS = ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "poss", "appos")
_PERCENT = ("pct", "percent", "%", "cent")
_AND = ("and", "&")
_SUBJECTS = ("nsubj", "nsubjpass")
_DATELINE_ENDS = ("-", "--", "–", "—", ")")
_LONGEST_DATELINE = 10


def treat_arguments_as_nouns(graph: SentenceGraph) -> None:
    """Medics treated the wounded, and some died: both are nouns here."""
    for dep in NOMINAL_DEPS:
        for token in graph.by_dep[dep]:
            if graph.pos[token] == VERB and graph.child(token, ("dobj", "nsubj")) is None:
                graph.retag(token, "NN")
            elif graph.pos[token] != VERB:
                graph.pos[token] = NOUN


def rejoin_name_taken_for_adverb(graph: SentenceGraph) -> None:
    """Stavely Retail bought it: a first word that is not English is part of the name after it."""
    if graph.deps[0] == "advmod" and len(graph.words) > 2 and graph.is_name(1):
        if not lexicon.is_common_word(graph.lower(0)) and 0 not in graph.ancestors(1):
            graph.retag(0, "NNP")
            graph.attach(0, "compound", graph.heads[1] if graph.deps[1] == "compound" else 1)


def read_unknown_modifiers_as_nouns(graph: SentenceGraph) -> None:
    """Velorin-related rash, heat or velorin: a word not known as an adjective is a noun here."""
    for token in graph.by_dep["conj"] + graph.by_dep["advmod"] + graph.by_dep["npadvmod"]:
        word, head = graph.lower(token), graph.heads[token]
        if graph.tags[token] not in ("JJ", "RB") or lexicon.usual_pos(word, "var"):
            continue
        hyphened = head == token + 2 and graph.lower(token + 1) == "-" and not word.endswith("ly")
        if hyphened or (graph.deps[token] == "conj" and graph.pos[head] == NOUN):
            graph.retag(token, "NN")


def restore_dropped_hyphen(graph: SentenceGraph) -> None:
    """She developed velorin induced hepatitis: she did not develop velorin."""
    for noun in graph.by_dep["dobj"] + graph.by_dep["pobj"]:
        verb = noun + 1
        if graph.lower(verb) not in classes.CAUSAL_PARTICIPLES or verb in graph.ancestors(noun):
            continue
        if (effect := graph.child(verb, ("dobj",))) is not None:
            graph.attach(effect, graph.deps[noun], graph.heads[noun])
            graph.attach(verb, "amod", effect)
            graph.attach(noun, "npadvmod", verb)
            graph.retag(verb, "VBN")


def rejoin_company_names(graph: SentenceGraph) -> None:
    """Fallon & Reeve, Brask and Co, "Telda Pulp and Paper Corp said it grew": each is one firm."""
    for last in sorted(graph.by_dep["conj"]):
        first = graph.heads[last]
        ampersand = graph.lower(first + 1) == "&" and graph.is_name(last) and last == first + 2
        if not (ampersand or graph.lower(last) in classes.COMPANY_ENDINGS):
            continue
        if not graph.is_name(first):
            continue
        if graph.lower(first) in classes.COMPANY_ENDINGS or graph.lower(first + 1) not in _AND:
            continue
        trades = all(lexicon.is_common_word(graph.lower(each)) for each in (first, first + 2))
        if (
            last == first + 2
            or (trades and last == first + 3)
            or _is_singular_subject(graph, first)
        ):
            head = graph.heads[first]
            graph.attach(last, graph.deps[first], last if head == first else head)
            for child in [first, *graph.children[first]]:
                if child >= first:
                    graph.attach(child, "compound" if child < last else graph.deps[child], last)


def _is_singular_subject(graph: SentenceGraph, noun: int) -> bool:
    if graph.deps[noun] not in _SUBJECTS or graph.heads[noun] == noun:
        return False
    verb = graph.heads[noun]
    finite = graph.child(verb, ("aux", "auxpass")) or verb
    return graph.tags[finite] == "VBZ" or graph.lower(verb + 1) in ("it", "its")


def attach_name_to_its_description(graph: SentenceGraph) -> None:
    """The sale of its subsidiary Telda Ltd: Telda is the subsidiary, and not the sale."""
    for name in list(graph.by_dep["appos"]):
        noun = min([name, *graph.children[name]]) - 1
        if graph.is_name(name) and noun >= 0 and graph.tags[noun] == "NN":
            above = list(graph.ancestors(noun))
            if graph.words[noun + 1].istitle() and graph.heads[name] in above and name not in above:
                graph.attach(name, "appos", noun)


def separate_times_from_objects(graph: SentenceGraph) -> None:
    """The two merged last autumn: "last autumn" is not what they merged."""
    for token in graph.by_dep["dobj"] + graph.by_dep["appos"]:
        head = graph.heads[token]
        if is_date_phrase(graph, token) and not is_date_phrase(graph, head):
            verb = graph.heads[head] if graph.deps[head] == "dobj" else head
            graph.attach(token, "npadvmod", verb)


def attach_company_to_stake(graph: SentenceGraph) -> None:
    """Norvik bought a stake in Telda: the stake is in Telda, the buying is not."""
    for stake in graph.by_dep["dobj"]:
        if graph.lemmas[stake] != "stake" and not _is_percentage_holding(graph, stake):
            continue
        word = next((t for t in range(stake, len(graph.words)) if graph.lower(t) == "in"), None)
        if word is None or graph.deps[word] != "prep" or word in graph.ancestors(stake):
            continue
        company, head = graph.child(word, ("pobj",)), graph.heads[word]
        if company is None or is_time(graph, company):
            continue
        # "a stake of 10 pct in", "a stake worth $5m in", "the stake that it does not own in"
        inside = stake in graph.ancestors(word) and graph.is_name(company)
        named = any(graph.is_name(each) for each in range(stake, word))
        if (inside and not named) or (word == stake + 1 and head == graph.heads[stake]):
            graph.attach(word, "prep", stake)


def _is_percentage_holding(graph: SentenceGraph, noun: int) -> bool:
    return graph.lemmas[noun] in classes.HOLDINGS and graph.lower(noun - 1) in _PERCENT


def read_ago_as_part_of_its_time(graph: SentenceGraph) -> None:
    """Norvik bought Telda two years ago: the years say when."""
    for noun in list(graph.by_dep["npadvmod"]):
        ago = graph.heads[noun]
        if graph.lemmas[ago] == "ago" and graph.deps[ago] == "advmod" and is_time(graph, noun):
            graph.attach(noun, "npadvmod", graph.heads[ago])
            graph.attach(ago, "amod", noun)


def rejoin_hyphenated_names(graph: SentenceGraph) -> None:
    """β-Velactone inhibits it: the part before the hyphen is no phrase of its own."""
    for token in graph.by_dep["npadvmod"] + graph.by_dep["dep"] + graph.by_dep["nsubj"]:
        noun = token + 2
        if graph.lower(token + 1) == "-" and graph.is_glued(token + 1) and graph.pos[noun] == NOUN:
            if graph.heads[token] == graph.heads[noun] and graph.heads[token] != token:
                graph.attach(token, "compound", noun)


def read_gerund_before_of_as_noun(graph: SentenceGraph) -> None:
    """Dust causes scarring of the lungs: "scarring" is the object."""
    for token in list(graph.by_dep["xcomp"]):
        if graph.tags[token] == "VBG" and graph.lower(token + 1) == "of":
            if graph.lemmas[token] not in grammar.VERBS_WITH_OF and graph.heads[token] == token - 1:
                graph.retag(token, "NN")
                graph.attach(token, "dobj")


def detach_dateline(graph: SentenceGraph) -> None:
    """OSLO (CNB) - Norvik bought Telda: Oslo buys nothing, and Norvik is no name for it."""
    marks = (t for t, word in enumerate(graph.words[:_LONGEST_DATELINE]) if word in _DATELINE_ENDS)
    end = next(marks, 0) if len(graph.words[0]) > 3 and graph.words[0].isupper() else 0
    while end and graph.lower(end + 1) in _DATELINE_ENDS:
        end += 1
    if not end or graph.is_glued(end) or not graph.lower(end + 1):
        return
    if not graph.words[end + 1][0].isupper() or any(pos == VERB for pos in graph.pos[:end]):
        return
    for token in range(end):
        if graph.deps[token] in _SUBJECTS and graph.heads[token] > end:
            verb, dep = graph.heads[token], graph.deps[token]
            names = [t for t in graph.children[token] if t > end and graph.pos[t] == NOUN]
            if names or any(t > end and graph.deps[t] == dep for t in graph.children[verb]):
                graph.attach(token, "meta")
            for name in names[:1]:
                graph.attach(name, dep, verb)


def separate_name_from_new_title(graph: SentenceGraph) -> None:
    """Norvik appointed Ada Reskov chief executive: she is the object, and that is her post."""
    for title in graph.by_dep["oprd"] + graph.by_dep["dobj"]:
        verb = graph.heads[title]
        if graph.lemmas[verb] not in grammar.NAMING_VERBS or not graph.words[title].islower():
            continue
        name = verb
        while name < title and graph.is_name(name + 1) and graph.words[name + 1].istitle():
            name += 1
        inside = all(title in graph.ancestors(token) for token in range(verb + 1, name + 1))
        if name > verb and inside and graph.lemmas[title] in lexicon.noun_class("person"):
            for token in range(verb + 1, title):
                if token <= name or graph.heads[token] <= name:
                    graph.attach(token, "compound", name if token < name else title)
            graph.attach(name, "dobj", verb)
            graph.attach(title, "oprd")
