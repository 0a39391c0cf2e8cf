// The templates that an argument fills.
MATCH (:Argument {text: $argument})-[fills:FILLS]->(template:Template)
MATCH (base:RuleBase) WHERE base.version = fills.version
RETURN template.text AS filled, fills.variable AS variable, fills.count AS count,
       fills.pmi AS pmi, base.name AS source
ORDER BY count DESC, filled, variable, source
