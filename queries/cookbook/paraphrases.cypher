// The 100 surest pairs of templates that entail each other within one base.
MATCH (one:Template)-[forth:ENTAILS]->(other:Template)
WHERE forth.confidence >= 0.5 AND one.text < other.text
WITH one, other, forth.version AS version, forth.swapped AS swapped, forth.confidence AS there
MATCH (other)-[back:ENTAILS]->(one)
WHERE back.confidence >= 0.5 AND back.version = version AND back.swapped = swapped
MATCH (b:RuleBase) WHERE b.version = version
RETURN one.text AS first, other.text AS second, swapped,
       CASE WHEN there < back.confidence THEN there ELSE back.confidence END AS confidence,
       b.name AS base
ORDER BY confidence DESC, first, second, swapped, base
LIMIT 100
