// Bulk reading and writing. A word in angle brackets is filled in by the program, never by a user.
// Rows travel as one list for each column, and nodes are found by number: both are much faster
// than maps and keys.

// name: merge_template
MERGE (template:Template {text: $text})
ON CREATE SET template:Kb, template.predicate = $predicate, template.arity = $arity

// name: merge_nodes
UNWIND $rows AS row
MERGE (node:<label> {<key>: row.<key>})
ON CREATE SET node:Kb, node += row
RETURN collect(id(node)) AS numbers

// name: create_edges
UNWIND range(0, size($source) - 1) AS at
MATCH (source) WHERE id(source) = $source[at]
MATCH (target) WHERE id(target) = $target[at]
CREATE (source)-[:<type> {<properties>}]->(target)

// name: begin_base
// A KbPending node stands for a base that is being written or deleted, and that no reader uses.
CREATE (base:KbPending:Kb) SET base = $header RETURN id(base) AS number

// name: retire_base
MATCH (base:RuleBase:Kb {version: $version}) REMOVE base:RuleBase SET base:KbPending

// name: publish_base
MATCH (base:KbPending {version: $version}) REMOVE base:KbPending SET base:RuleBase

// name: pending_versions
MATCH (base:KbPending) RETURN base.version AS version

// name: delete_edges
MATCH (:Template)<-[edge:ENTAILS|FILLS]-() WHERE edge.version IN $versions
CALL (edge) { DELETE edge } IN TRANSACTIONS OF 20000 ROWS

// name: delete_pending_counts
MATCH (:KbPending)-[edge:COUNTS]->()
CALL (edge) { DELETE edge } IN TRANSACTIONS OF 20000 ROWS

// name: delete_unused
// A verdict may reach a node meanwhile. Then its batch fails, and stays for the next time.
MATCH (node:Kb&(Template|Argument)) WHERE NOT EXISTS { (node)--() }
CALL (node) { DELETE node } IN TRANSACTIONS OF 5000 ROWS ON ERROR CONTINUE

// name: delete_pending
MATCH (base:KbPending) DETACH DELETE base

// name: delete_mentions
UNWIND $ids AS id
MATCH (:Event:Kb {id: id})-[:HAS_ARGUMENT]->(mention:Mention:Kb)
DETACH DELETE mention

// name: delete_events
UNWIND $ids AS id
MATCH (event:Event:Kb {id: id})
DETACH DELETE event

// name: base_templates
MATCH (template:Template)
RETURN id(template) AS number, template.text AS text, template.predicate AS predicate

// name: base_rules
MATCH (premise:Template)-[rule:ENTAILS]->(hypothesis:Template) WHERE rule.version = $version
RETURN id(premise) AS premise, id(hypothesis) AS hypothesis, rule.swapped AS swapped,
       rule.score AS score, rule.confidence AS confidence, rule.types AS types

// name: base_fillers
MATCH (argument:Argument)-[fills:FILLS]->(template:Template) WHERE fills.version = $version
RETURN id(template) AS template, fills.variable AS variable, argument.text AS argument,
       fills.count AS count, fills.pmi AS pmi

// name: base_counts
MATCH (:RuleBase {version: $version})-[counted:COUNTS]->(template:Template)
RETURN id(template) AS template, counted.count AS count
