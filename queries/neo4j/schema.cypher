// Every node that the product makes has the label Kb, and only such a node is changed or deleted.
// A word in angle brackets is filled in by the program, never by a user.

// name: label_owners
RETURN EXISTS { MATCH (:<label>:Kb) } AS ours,
       EXISTS { MATCH (node:<label>) WHERE NOT node:Kb } AS others

// name: unique_key
CREATE CONSTRAINT kb_<label> IF NOT EXISTS FOR (node:<label>) REQUIRE node.<key> IS UNIQUE

// name: index_key
CREATE INDEX kb_<label> IF NOT EXISTS FOR (node:<label>) ON (node.<key>)

// name: await_index
CALL db.awaitIndex('kb_<label>')

// name: mark_format
MERGE (:KbFormat:Kb {version: $version})

// name: lock
// Never committed: a second writer waits on the constraint until the first ends or is killed.
MERGE (:KbLock {name: 'writer'})
