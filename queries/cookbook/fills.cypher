// The templates that an argument fills.
MATCH (:Argument {text: $argument})-[fills:FILLS]->(t:Template)
MATCH (b:RuleBase) WHERE b.version = fills.version
RETURN t.text AS template, fills.variable AS variable, fills.count AS count,
       fills.pmi AS pmi, b.name AS base
ORDER BY count DESC, template, variable, base
