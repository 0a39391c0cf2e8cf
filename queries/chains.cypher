// The best chains of rules into many hypotheses at once.
//
// A search to depth N is one query: for each length from 1 to N, `chains_start`, that many times
// `chains_hop` (which each engine has its own way to write) and `chains_end`, joined by UNION ALL.
// A hop keeps only the best chain to each template and orientation, so the work grows with the
// rules reached, where a variable-length pattern would list every path through them.
//
// A step is a line break, a key, a tab, and 1 or 0 for whether X and Y have changed places.
// `chain` holds the steps taken. `barred` holds those that the user's rejections forbid from here.

// name: chains_start
// A goal names a hypothesis and, unless every premise is wanted, one premise.
UNWIND $goals AS goal
WITH goal.hypothesis AS hypothesis, goal.premise AS wanted, goal.barred AS barred
MATCH (reached:Template {text: hypothesis})
WITH hypothesis, wanted, barred, reached, false AS swapped, 1.0 AS confidence, '' AS chain

// name: chains_end
RETURN hypothesis, wanted, confidence, chain

// name: rules_among
// The single rules from some premises into some hypotheses. OPTIONAL is for Ladybug.
UNWIND $goals AS goal
WITH goal.hypothesis AS key, goal.premises AS premises
MATCH (hypothesis:Template {text: key})
WITH key, premises, hypothesis
OPTIONAL MATCH (hypothesis)<-[rule:ENTAILS]-(premise:Template)
WHERE rule.version IN $versions AND rule.rank <= $top
WITH key, premises, premise.text AS text, rule.swapped AS swapped, rule.confidence AS confidence
WHERE text IN premises
RETURN text AS premise, key AS hypothesis, swapped, confidence
