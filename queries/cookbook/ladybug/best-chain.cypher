// The best chain of up to three rules between two templates, verdicts aside.
// Only each template's 20 best rules in a base are followed.
MATCH path = (hypothesis:Template {text: $hypothesis})
    <-[:ENTAILS*1..3 (rule, _ | WHERE rule.rank <= 20)]-(premise:Template {text: $premise})
RETURN list_reverse(properties(nodes(path), 'text')) AS chain,
       list_product(properties(rels(path), 'confidence')) AS confidence,
       size(list_filter(properties(rels(path), 'swapped'), each -> each = true)) % 2 = 1 AS swapped
ORDER BY confidence DESC, size(chain)
LIMIT 1
