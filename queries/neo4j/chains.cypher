// name: chains_hop
MATCH (reached)<-[rule:ENTAILS|VERDICT]-(premise)
WHERE rule.accepted
   OR (rule.confidence >= $floor AND rule.rank <= $top AND rule.version IN $versions)
WITH hypothesis, wanted, barred, chain, premise, swapped <> rule.swapped AS swapped,
     confidence * coalesce(rule.confidence, 1.0) AS confidence
WHERE confidence >= $floor AND (<onward> OR wanted = '' OR wanted = premise.text)
// Confidences that agree to 12 places tie, and the chain that comes first by text wins.
WITH hypothesis, wanted, barred, premise AS reached, swapped, max(confidence) AS confidence,
     min([floor((2 - confidence) * 1e12 + 0.5), chain])[1] AS before
WITH *, $line + reached.text + $tab + CASE WHEN swapped THEN '1' ELSE '0' END AS step
WHERE NOT barred CONTAINS step
WITH *, coalesce($bar_by_step[step], '') AS bar
WITH hypothesis, wanted, reached, swapped, confidence, before + step AS chain,
     CASE WHEN barred CONTAINS bar THEN barred ELSE barred + bar END AS barred
