// What evaluation asks about the rule bases.

// name: any_unary_rule
// One row if some rule of these bases has a single variable, else none.
MATCH (:Template)-[rule:ENTAILS]->(hypothesis:Template)
WHERE hypothesis.arity = 1 AND rule.version IN $versions
RETURN hypothesis.text AS hypothesis
LIMIT 1
