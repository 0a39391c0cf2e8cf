"""Mistakes that the parser often makes, put right before relations are read off the parse."""

from kb import grammar, lexicon
from kb.canonical import classes
from kb.canonical.equals import is_excluded
from kb.canonical.graph import SentenceGraph
from kb.canonical.times import is_date_phrase, is_time
from kb.templates.tree import ADJECTIVE, NOUN, VERB

NOMINAL_DEPS = ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "poss", "appos")
_COMPLEMENTS = ("dobj", "ccomp", "xcomp", "attr", "acomp", "oprd", "dative", "aux", "auxpass")
_PERCENT = ("pct", "percent", "%", "cent")
_AND = ("and", "&")
_NEEDS_OBJECT = 0.15


def treat_arguments_as_nouns(graph: SentenceGraph) -> None:
    """Medics treated the wounded, and some died: both are nouns here."""
    for dep in NOMINAL_DEPS:
        for token in graph.by_dep[dep]:
            if graph.pos[token] == VERB and graph.child(token, ("dobj", "nsubj")) is None:
                graph.retag(token, "NN")
            elif graph.pos[token] != VERB:
                graph.pos[token] = NOUN


def read_noun_with_auxiliary_as_verb(graph: SentenceGraph) -> None:
    """Will the minister resign? The parser sees a kind of "resign", and not its subject."""
    for token in graph.by_dep["aux"]:
        verb = graph.heads[token]
        if graph.pos[verb] == NOUN and lexicon.known_lemma(graph.lower(verb), VERB):
            graph.retag(verb, "VBG" if graph.lower(verb).endswith("ing") else "VB")
            if token < verb - 1 and graph.deps[verb - 1] == "compound":
                for child in [each for each in graph.children[verb] if token < each < verb - 1]:
                    graph.attach(child, graph.deps[child], verb - 1)
                graph.attach(verb - 1, "nsubj", verb)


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
    """Brask and Co, and "Telda Pulp and Paper Corp said it grew": each is one company."""
    for last in sorted(graph.by_dep["conj"]):
        first = graph.heads[last]
        if graph.lower(last) not in classes.COMPANY_ENDINGS or not graph.is_name(first):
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
    if graph.deps[noun] not in ("nsubj", "nsubjpass") or graph.heads[noun] == noun:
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


def treat_heads_of_objects_as_verbs(graph: SentenceGraph) -> None:
    """Farmers sue seed company: what has an object is a verb, whatever its tag."""
    for token in graph.by_dep["dobj"] + graph.by_dep["auxpass"]:
        head = graph.heads[token]
        if graph.pos[head] != VERB and lexicon.known_lemma(graph.lower(head), VERB):
            graph.retag(head, "VBN" if lexicon.is_participle(graph.lower(head)) else "VBZ")


def read_participles_as_verbs(graph: SentenceGraph) -> None:
    """Two were injured, and the wounded man died: tagged as adjectives, these are passives."""
    for token in graph.by_dep["acomp"] + graph.by_dep["amod"]:
        word = graph.lower(token)
        if graph.pos[token] == ADJECTIVE and word.endswith("ed"):
            if lexicon.known_lemma(word, VERB) not in (None, word):
                graph.retag(token, "VBN")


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


def restore_dropped_passive_auxiliary(graph: SentenceGraph) -> None:
    """Mayor arrested in inquiry: a verb that needs an object and has none is passive."""
    for token in list(graph.by_dep["nsubj"]):
        verb = graph.heads[token]
        if graph.tags[verb] not in ("VBD", "VBN") or graph.deps[verb] not in (
            "ROOT",
            "ccomp",
            "conj",
        ):
            continue
        if graph.child(verb, _COMPLEMENTS) is not None or graph.child(verb, ("prt",)) is not None:
            continue
        if graph.lower(verb + 1) in ("and", "or"):
            continue
        by_agent = graph.child(verb, ("agent",)) is not None
        needs_object = lexicon.intransitive_share(graph.lemmas[verb]) < _NEEDS_OBJECT
        if (by_agent or needs_object) and lexicon.is_participle(graph.lower(verb)):
            if graph.lemmas[verb] not in ("be", "have", "do", "say") and token < verb:
                graph.attach(token, "nsubjpass")


def prefer_the_subject_that_is_meant(graph: SentenceGraph) -> None:
    """Norvik, not Brask, bought it: the parser takes the nearer name for the subject."""
    for subject in graph.by_dep["nsubj"] + graph.by_dep["nsubjpass"] if graph.by_dep["neg"] else ():
        meant = graph.child(graph.heads[subject], ("npadvmod",))
        if meant is not None and meant < subject and is_excluded(graph, subject):
            if not is_time(graph, meant):
                graph.attach(meant, graph.deps[subject])
                graph.attach(subject, "appos", meant)


def read_ago_as_part_of_its_time(graph: SentenceGraph) -> None:
    """Norvik bought Telda two years ago: the years say when."""
    for noun in list(graph.by_dep["npadvmod"]):
        ago = graph.heads[noun]
        if graph.lemmas[ago] == "ago" and graph.deps[ago] == "advmod" and is_time(graph, noun):
            graph.attach(noun, "npadvmod", graph.heads[ago])
            graph.attach(ago, "amod", noun)


def read_cleft_as_relative_clause(graph: SentenceGraph) -> None:
    """It was Norvik that bought Telda: the clause is about Norvik."""
    for verb in list(graph.by_dep["ccomp"]):
        noun, subject = graph.child(graph.heads[verb], ("attr",)), graph.child(verb, ("nsubj",))
        if noun is not None and subject is not None and noun < subject < verb:
            if graph.tags[subject] in ("WDT", "WP"):
                graph.attach(verb, "relcl", noun)


def join_particles(graph: SentenceGraph) -> None:
    """Vostrand snapped up Telda, and took the airport over: snap_up and take_over."""
    for token in sorted(graph.by_dep["prt"] + graph.by_dep["prep"] + graph.by_dep["advmod"]):
        verb, particle = graph.heads[token], graph.lemmas[token]
        if particle not in grammar.PARTICLES or graph.pos[verb] != VERB or token < verb:
            continue
        if "_" in graph.lemmas[verb] or graph.lemmas[verb] == "be":
            continue
        known = grammar.is_particle_verb(graph.lemmas[verb], particle)
        noun = graph.child(token, ("pobj",))
        if noun is not None and particle in grammar.TIME_PREPOSITIONS and is_time(graph, noun):
            continue
        if noun is not None and known and is_date_phrase(graph, noun):
            graph.attach(noun, "npadvmod", verb)
            noun = None
        if noun is None:
            joins = known or graph.deps[token] == "prt"
        else:
            has_object = graph.child(verb, ("dobj", "nsubjpass")) is not None
            joins = known and token == verb + 1 and not has_object
        if joins:
            graph.lemmas[verb] += f"_{particle}"
            graph.attach(token, "prt")
            for child in list(graph.children[token]):
                graph.attach(child, "dobj" if child == noun else graph.deps[child], verb)


REPAIRS = (
    read_noun_with_auxiliary_as_verb,
    rejoin_name_taken_for_adverb,
    read_unknown_modifiers_as_nouns,
    restore_dropped_hyphen,
    rejoin_company_names,
    attach_name_to_its_description,
    treat_heads_of_objects_as_verbs,
    treat_arguments_as_nouns,
    read_participles_as_verbs,
    separate_times_from_objects,
    attach_company_to_stake,
    prefer_the_subject_that_is_meant,
    read_ago_as_part_of_its_time,
    read_cleft_as_relative_clause,
    join_particles,
    restore_dropped_passive_auxiliary,
)


def repair(graph: SentenceGraph) -> None:
    for each in REPAIRS:
        each(graph)
