// Remove the saved events of one name, with their mentions. This needs --write.
MATCH (event:Event:Kb {name: $event})
OPTIONAL MATCH (event)-[:HAS_ARGUMENT]->(mention:Mention:Kb)
DETACH DELETE mention, event
