// Remove the saved events of one name, with their mentions. This needs --write.
MATCH (event:Event {name: $event})
OPTIONAL MATCH (event)-[:HAS_ARGUMENT]->(mention:Mention)
DETACH DELETE mention, event
