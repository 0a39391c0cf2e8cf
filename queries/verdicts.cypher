// name: verdicts
MATCH (premise:Template)-[verdict:VERDICT]->(hypothesis:Template)
RETURN premise.text AS premise, hypothesis.text AS hypothesis, verdict.swapped AS swapped,
       verdict.accepted AS accepted

// name: record_verdict
MATCH (premise:Template {text: $premise}), (hypothesis:Template {text: $hypothesis})
MERGE (premise)-[verdict:VERDICT {swapped: $swapped}]->(hypothesis)
SET verdict.accepted = $accepted

// name: undo_verdict
MATCH (:Template {text: $premise})-[verdict:VERDICT]->(:Template {text: $hypothesis})
WHERE verdict.swapped = $swapped
DELETE verdict
