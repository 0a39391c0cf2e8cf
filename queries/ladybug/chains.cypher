// name: chains_hop
// OPTIONAL makes the planner start from the templates reached; a plain MATCH scans every rule.
OPTIONAL MATCH (reached)<-[rule:ENTAILS|VERDICT]-(premise:Template)
WHERE rule.accepted = true
   OR (rule.version IN $versions AND rule.rank <= $top AND rule.confidence >= $floor)
WITH hypothesis, wanted, barred, chain, premise, swapped <> rule.swapped AS swapped,
     confidence * coalesce(rule.confidence, 1.0) AS confidence
WHERE swapped IS NOT NULL AND confidence >= $floor
  AND (<onward> OR wanted = '' OR wanted = premise.text)
// Confidences that agree to 12 places tie, and the chain that comes first by text wins. There is
// no arg-max, so a chain stands behind 13 digits that fall as its confidence rises.
WITH hypothesis, wanted, barred, premise AS reached, swapped, max(confidence) AS confidence,
     min(concat(CAST(CAST(floor((2 - confidence) * 1e12 + 0.5) AS INT64) AS STRING), chain)) AS best
WITH hypothesis, wanted, barred, reached, swapped, confidence, best,
     concat($line, reached.text, $tab, CASE WHEN swapped THEN '1' ELSE '0' END) AS step
WHERE NOT barred CONTAINS step
// The first of $bars is empty, for a step that $guarded lacks.
WITH hypothesis, wanted, barred, reached, swapped, confidence,
     concat(right(best, size(best) - 13), step) AS chain,
     list_extract($bars, list_position($guarded, step) + 1) AS bar
WITH hypothesis, wanted, reached, swapped, confidence, chain,
     CASE WHEN barred CONTAINS bar THEN barred ELSE concat(barred, bar) END AS barred
