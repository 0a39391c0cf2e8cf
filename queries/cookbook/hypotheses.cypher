// What a template entails, by one rule of any base.
MATCH (:Template {text: $template})-[rule:ENTAILS]->(hypothesis:Template)
MATCH (base:RuleBase) WHERE base.version = rule.version
RETURN hypothesis.text AS entailed, rule.swapped AS swapped, rule.confidence AS confidence,
       base.name AS source
ORDER BY confidence DESC, entailed, swapped, source
