// The rules that two bases both have, surest first.
MATCH (b:RuleBase {name: $first}), (another:RuleBase {name: $second})
WITH b.version AS first_version, another.version AS second_version
MATCH (entailing:Template)-[rule:ENTAILS]->(entailed:Template)
WHERE rule.version = first_version
WITH entailing, entailed, rule.swapped AS swapped, rule.confidence AS first, second_version
MATCH (entailing)-[rule:ENTAILS]->(entailed)
WHERE rule.version = second_version AND rule.swapped = swapped
RETURN entailing.text AS premise, entailed.text AS hypothesis, swapped, first,
       rule.confidence AS second
ORDER BY first + second DESC, premise, hypothesis, swapped
