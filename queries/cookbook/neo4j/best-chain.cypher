// The best chain of up to three rules between two templates, verdicts aside.
// Only each template's 20 best rules in a base are followed.
MATCH (base:RuleBase)
WITH collect(base.version) AS versions
MATCH (premise:Template {text: $premise}), (hypothesis:Template {text: $hypothesis})
MATCH path = (hypothesis)<-[rule:ENTAILS WHERE rule.rank <= 20 AND rule.version IN versions]-{1,3}(premise)
RETURN reverse([template IN nodes(path) | template.text]) AS chain,
       reduce(product = 1.0, each IN rule | product * each.confidence) AS confidence,
       size([each IN rule WHERE each.swapped]) % 2 = 1 AS swapped
ORDER BY confidence DESC, size(chain)
LIMIT 1
