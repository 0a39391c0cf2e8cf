import pytest
from rule_samples import base_of, kb_rows, learned_base, run_kb

from kb.errors import InputError, KbError, StoreError
from kb.store.cookbook import cookbook


def deal(doc, buyer, company, **changes):
    def argument(role, text, start, chain):
        span = {"text": text, "start": start, "end": start + len(text), "head": start}
        return {"role": role, **span, "confidence": 0.8, "chain": chain}

    return {
        "doc": doc,
        "event": "Acquire",
        "sentence": f"{buyer} bought {company}.",
        "trigger": {"text": "bought", "start": len(buyer) + 1, "end": len(buyer) + 7},
        "confidence": 0.8,
        "negated": False,
        "uncertain": False,
        "cue": None,
        "arguments": [
            argument("buyer", buyer, 0, ["X buy", "X acquire"]),
            argument("company", company, len(buyer) + 8, ["buy X", "acquire X"]),
        ],
        **changes,
    }


RECIPES = {
    "premises": (
        {"template": "Y was acquired by X"},
        [["X buy Y", False, 0.9, 1, "deals"], ["X buy Y", False, 0.5, 1, "mine"]],
    ),
    "hypotheses": ({"template": "X sell to Y"}, [["X buy from Y", True, 0.7, "deals"]]),
    "paraphrases": ({}, [["X acquire Y", "X buy Y", False, 0.8, "deals"]]),
    "best-chain": (
        {"premise": "X sell to Y", "hypothesis": "X acquire Y"},
        [[["X sell to Y", "X buy from Y", "X buy Y", "X acquire Y"], pytest.approx(0.378), True]],
    ),
    "support": (
        {"premise": "buy X", "hypothesis": "acquire X"},
        [["stake", "X", "X", 9, 7, 5.5, "deals"]],
    ),
    "fills": ({"argument": "o'\"clock`$x"}, [["buy X", "X", 2, 0.5, "deals"]]),
    "agreement": (
        {"first": "deals", "second": "mine"},
        [["X buy Y", "X acquire Y", False, 0.9, 0.5]],
    ),
    "who-did-what": (
        {"event": "Acquire", "who": "buyer", "what": "company"},
        [["Norvik", "Telda", False, 0.8, "a1", "Norvik bought Telda."]],
    ),
    "forget-events": ({"event": "Acquire"}, []),
}


def test_every_query_of_the_cookbook(knowledge, db):
    knowledge.add(learned_base())
    knowledge.add(base_of("mine", "X buy Y -> X acquire Y: 0.5", "X buy Y -> Y acquire X: 0.1"))
    knowledge.add(base_of("mine", "X buy Y -> X acquire Y: 0.5"), replace=True)
    knowledge.save([deal("a1", "Norvik", "Telda"), deal("a2", "Brask", "Telda", negated=True)])
    assert {row["name"] for row in kb_rows("cypher", "--db", db)} == set(RECIPES)
    for name, (parameters, expected) in RECIPES.items():
        options = [word for item in parameters.items() for word in ("--param", "=".join(item))]
        options += ["--write"] * (name == "forget-events")
        rows = kb_rows("cypher", name, *options, "--db", db)
        assert [list(row.values()) for row in rows] == expected, name
    for label in ("Event", "Mention"):
        assert knowledge.cypher(f"MATCH (node:{label}) RETURN node") == []


def test_the_cookbook_can_be_shown_and_says_what_a_query_needs(embedded):
    assert run_kb("cypher", "fills", "--show").stdout == cookbook("ladybug")["fills"].query
    with pytest.raises(InputError, match="--param argument="):
        embedded.cypher("fills")
    with pytest.raises(InputError, match="It has agreement"):
        embedded.cypher("filler")


def test_a_query_is_read_only_unless_told(knowledge, db):
    create = "CREATE (:Argument {text: $text})"
    assert "--write" in run_kb("cypher", create, "--param", "text=a", "--db", db, fails=True).stderr
    assert knowledge.cypher("MATCH (a:Argument) RETURN a") == []
    run_kb("cypher", create, "--param", "text=a=b", "--write", "--db", db)
    assert knowledge.cypher("MATCH (a:Argument) RETURN a") == [{"a": {"text": "a=b"}}]


def test_a_mistake_in_a_query_is_an_error_of_the_product(knowledge):
    with pytest.raises(StoreError):
        knowledge.cypher("MATCH (a RETURN")
    with pytest.raises(InputError, match="--param x="):
        knowledge.cypher("RETURN '$quoted', /* $noted */ $x")
    for value in (10**30, "\udcff"):
        with pytest.raises(KbError):
            knowledge.cypher("RETURN $x", x=value)


def test_parameters_have_types_and_graph_values_come_back_plain(knowledge, db):
    values = ["--param", "n=2", "--param", 'quoted="2"', "--param", "word=NaN", "--param", "l=[1]"]
    query = "RETURN $n + 1 AS n, $quoted AS quoted, $word AS word, $l AS l"
    assert kb_rows("cypher", query, *values, "--db", db) == [
        {"n": 3, "quoted": "2", "word": "NaN", "l": [1]}
    ]
    knowledge.accept("X buy", "X own")
    ends = [{"text": f"X {verb}", "predicate": verb, "arity": 1} for verb in ("buy", "own")]
    assert knowledge.cypher("MATCH p = (:Template)-[:VERDICT]->(:Template) RETURN p") == [
        {"p": [ends[0], {"accepted": True, "swapped": False}, ends[1]]}
    ]


def test_saved_events_are_not_doubled_and_outlive_bases(knowledge):
    knowledge.add(learned_base())
    first, second = deal("a1", "Norvik", "Telda"), deal(7, "It", "Brask")
    second["arguments"][0] |= {"resolved": "Norvik", "borrowed": True}
    assert knowledge.save([first, second, first]) == 2
    first["arguments"].pop(0)
    knowledge.save([first, second])
    knowledge.drop("deals")
    rows = knowledge.cypher(
        """MATCH (d:Document)<-[:FOUND_IN]-(:Event)-[:HAS_ARGUMENT]->(m:Mention)
        OPTIONAL MATCH (m)-[:MATCHED]->(t:Template)
        RETURN d.id AS doc, coalesce(m.resolved, m.text) AS text, t.text AS key ORDER BY text"""
    )
    assert [list(row.values()) for row in rows] == [
        ["7", "Brask", "buy X"],
        ["7", "Norvik", None],
        ["a1", "Telda", "buy X"],
    ]
    assert knowledge.cypher("MATCH (m:Mention) RETURN count(m) AS count") == [{"count": 3}]
    assert knowledge.save([deal("a3", "Norvik", "\ud83d", arguments=[])]) == 1
