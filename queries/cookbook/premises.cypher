// What entails a template, by one rule of any base.
MATCH (p:Template)-[rule:ENTAILS]->(:Template {text: $template})
MATCH (b:RuleBase) WHERE b.version = rule.version
RETURN p.text AS premise, rule.swapped AS swapped, rule.confidence AS confidence,
       rule.rank AS rank, b.name AS base
ORDER BY confidence DESC, premise, swapped, base
