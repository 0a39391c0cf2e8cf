// The fillers that both sides of a rule share, which are the evidence for it.
MATCH (:Template {text: $premise})<-[first:FILLS]-(argument:Argument)
MATCH (argument)-[second:FILLS]->(:Template {text: $hypothesis})
WHERE first.version = second.version
MATCH (b:RuleBase) WHERE b.version = first.version
RETURN argument.text AS filler, first.variable AS in_premise, second.variable AS in_hypothesis,
       first.count AS premise_count, second.count AS hypothesis_count,
       first.pmi + second.pmi AS pmi, b.name AS base
ORDER BY pmi DESC, filler, in_premise, in_hypothesis, base
