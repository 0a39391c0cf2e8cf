"""Mistakes that the parser often makes, put right before relations are read off the parse."""

from kb.canonical.graph import SentenceGraph
from kb.canonical.repairs import clauses, nouns, verbs

REPAIRS = (
    verbs.read_noun_with_auxiliary_as_verb,
    nouns.detach_dateline,
    nouns.rejoin_name_taken_for_adverb,
    nouns.rejoin_hyphenated_names,
    nouns.read_unknown_modifiers_as_nouns,
    nouns.restore_dropped_hyphen,
    nouns.rejoin_company_names,
    nouns.attach_name_to_its_description,
    nouns.separate_name_from_new_title,
    nouns.read_gerund_before_of_as_noun,
    verbs.treat_heads_of_objects_as_verbs,
    nouns.treat_arguments_as_nouns,
    verbs.read_participles_as_verbs,
    verbs.promote_main_verb,
    nouns.separate_times_from_objects,
    nouns.attach_company_to_stake,
    clauses.prefer_the_subject_that_is_meant,
    clauses.restore_displaced_subject,
    clauses.read_unlabelled_verbs_as_conjuncts,
    clauses.read_small_clause_as_object,
    nouns.read_ago_as_part_of_its_time,
    clauses.read_cleft_as_relative_clause,
    verbs.join_particles,
    verbs.restore_dropped_passive_auxiliary,
)


def repair(graph: SentenceGraph) -> None:
    for each in REPAIRS:
        each(graph)
