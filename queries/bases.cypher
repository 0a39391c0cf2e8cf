// Reading rule bases. A rule or filler counts only while a RuleBase node carries its version.

// name: format_version
MATCH (mark:KbFormat) RETURN mark.version AS version

// name: mark_format
CREATE (:KbFormat {version: $version})

// name: bases
MATCH (base:RuleBase) WHERE base.format_version IS NOT NULL
RETURN base.name AS name, base.version AS version, base.method AS method,
       base.parameters AS parameters, base.format_version AS format_version, base.rules AS rules
ORDER BY name

// name: known_templates
UNWIND $keys AS key
MATCH (template:Template {text: key})
RETURN key

// name: fillers
// OPTIONAL, here and below, makes Ladybug start from the templates and not scan every edge.
UNWIND $keys AS key
MATCH (template:Template {text: key})
WITH key, template
OPTIONAL MATCH (template)<-[fills:FILLS]-(argument:Argument) WHERE fills.version IN $versions
WITH key, argument.text AS argument, fills.variable AS variable, fills.count AS count,
     fills.pmi AS pmi, fills.base AS base
WHERE argument IS NOT NULL
RETURN key, argument, variable, count, pmi, base

// name: counts
UNWIND $keys AS key
MATCH (template:Template {text: key})
WITH key, template
OPTIONAL MATCH (template)<-[counted:COUNTS]-(base:RuleBase) WHERE base.version IN $versions
WITH key, counted.count AS count WHERE count IS NOT NULL
RETURN key, count

// name: templates_with_words
// Templates in which some word starts with $prefix, which itself starts with a space.
MATCH (template:Template) WHERE (' ' + template.text) CONTAINS $prefix
OPTIONAL MATCH (template)<-[counted:COUNTS]-(:RuleBase)
WITH template.text AS key, max(coalesce(counted.count, 0)) AS count
RETURN key ORDER BY count DESC, size(key), key LIMIT $most

// name: predicates
MATCH (template:Template) RETURN DISTINCT template.predicate AS predicate

// name: templates_of_predicates
MATCH (template:Template) WHERE template.predicate IN $predicates
RETURN template.text AS key
