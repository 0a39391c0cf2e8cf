// Bulk reading and writing. A word in angle brackets is filled in by the program, never by a user.

// name: begin
BEGIN TRANSACTION

// name: commit
COMMIT

// name: checkpoint
CHECKPOINT

// name: merge_template
MERGE (template:Template {text: $text})
ON CREATE SET template.predicate = $predicate, template.arity = $arity

// name: node_keys
MATCH (node:<label>) RETURN node.<key> AS key

// name: copy_rows
COPY <table> FROM $rows

// name: count_edges
// <owner> is whichever of `edge` and `source` carries the base's version.
MATCH (source)-[edge:<table>]->()
RETURN <owner>.version = $version AS doomed, count(*) AS count

// name: delete_edges
MATCH (source)-[edge:<table>]->() WHERE <owner>.version = $version DELETE edge

// name: spill_other_edges
COPY (
    MATCH (source)-[edge:<table>]->(target) WHERE coalesce(<owner>.version, 0) <> $version
    RETURN source.<key> AS source, target.text AS target, edge.*
) TO '<file>'

// name: drop_table
DROP TABLE <table>

// name: delete_base
MATCH (base:RuleBase {version: $version}) DETACH DELETE base

// name: delete_unused
MATCH (node:<label>) WHERE NOT EXISTS { MATCH (node)-[]->() } AND NOT EXISTS { MATCH (node)<-[]-() }
DELETE node

// name: delete_mentions
UNWIND $ids AS id
MATCH (event:Event {id: id})-[:HAS_ARGUMENT]->(mention:Mention)
DETACH DELETE mention

// name: delete_events
UNWIND $ids AS id
MATCH (event:Event {id: id})
DETACH DELETE event

// name: base_templates
// A base is read with numbers for its templates, which are far smaller than their texts.
MATCH (template:Template)
RETURN offset(id(template)) AS number, template.text AS text, template.predicate AS predicate

// name: base_rules
MATCH (premise:Template)-[rule:ENTAILS]->(hypothesis:Template) WHERE rule.version = $version
RETURN offset(id(premise)) AS premise, offset(id(hypothesis)) AS hypothesis,
       rule.swapped AS swapped, rule.score AS score, rule.confidence AS confidence,
       rule.types AS types

// name: base_fillers
MATCH (argument:Argument)-[fills:FILLS]->(template:Template) WHERE fills.version = $version
RETURN offset(id(template)) AS template, fills.variable AS variable, argument.text AS argument,
       fills.count AS count, fills.pmi AS pmi

// name: base_counts
MATCH (:RuleBase {version: $version})-[counted:COUNTS]->(template:Template)
RETURN offset(id(template)) AS template, counted.count AS count
