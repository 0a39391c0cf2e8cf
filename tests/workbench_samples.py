"""A small rule base and invented documents, for the workbench, the reports and the component."""

from kb import Rule, RuleBase, connect

SEED = "{buyer} acquire {company}"
RULES = [
    Rule("X buy Y", "X acquire Y", confidence=0.9),
    Rule("X purchase Y", "X buy Y", confidence=0.9),
    Rule("X snap_up Y", "X buy Y", confidence=0.8),
    Rule("X sue Y", "X acquire Y", confidence=0.6),
    Rule("X fight Y", "X sue Y", confidence=0.7),
    Rule("X belong to Y", "X acquire Y", swapped=True, confidence=0.7),
    Rule("buy X", "acquire X", confidence=0.8),
    Rule("X detain Y", "X arrest Y", confidence=0.9),
]
SENTENCES = [
    "Norvik bought Telda.",
    "Grindal sued the bank.",
    "Zenholm sued a supplier.",
    "The firm sued its auditor.",
    "Ulverton bought two mines.",
    "Jessop acquired a brewery.",
    "The council purchased the stadium.",
    "Investors snapped up the shares.",
    "The union fought the company.",
    "The mill belongs to a trust.",
    "The acquisition of the airline was costly.",
    "Police detained the broker.",
]
TEXT = " ".join(SENTENCES)
MARKUP = "<img src=x onerror=document.title='ran'></p><script>document.title='ran'</script>"


def load_rules(address):
    with connect(address) as knowledge:
        knowledge.add(RuleBase.from_rules("sample", "table", RULES, {}))
    return address
