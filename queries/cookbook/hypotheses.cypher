// What a template entails, by one rule of any base.
MATCH (:Template {text: $template})-[rule:ENTAILS]->(h:Template)
MATCH (b:RuleBase) WHERE b.version = rule.version
RETURN h.text AS hypothesis, rule.swapped AS swapped, rule.confidence AS confidence,
       b.name AS base
ORDER BY confidence DESC, hypothesis, swapped, base
