// What entails a template, by one rule of any base.
MATCH (premise:Template)-[rule:ENTAILS]->(:Template {text: $template})
MATCH (base:RuleBase) WHERE base.version = rule.version
RETURN premise.text AS entailing, rule.swapped AS swapped, rule.confidence AS confidence,
       rule.rank AS rank, base.name AS source
ORDER BY confidence DESC, entailing, swapped, source
