// Who acquired what, or any two roles of an event, from the events saved by kb extract --save.
MATCH (one:Mention)<-[:HAS_ARGUMENT]-(event:Event {name: $event})-[:HAS_ARGUMENT]->(other:Mention)
WHERE one.role = $who AND other.role = $what AND NOT event.negated
MATCH (event)-[:FOUND_IN]->(document:Document)
RETURN coalesce(one.resolved, one.text) AS who, coalesce(other.resolved, other.text) AS what,
       event.uncertain AS uncertain, event.confidence AS confidence, document.id AS doc,
       event.sentence AS sentence
ORDER BY confidence DESC, who, what, doc, sentence
