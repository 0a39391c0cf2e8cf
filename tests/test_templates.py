import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.errors import InputError, KbError, LimitError, TemplateError
from kb.templates import Template, other_readings, read_rule, read_seeds, read_template, tree

KEYS = {
    "{buyer} acquires {company}": "X acquire Y",
    "Y was acquired by X": "X acquire Y",
    "Y has been acquired by X.": "X acquire Y",
    "injure V": "injure X",
    "injured V": "injure X",
    "losing X": "X lose",
    "X snap up Y": "X snap_up Y",
    "X took Y over": "X take_over Y",
    "X fight over Y": "X fight over Y",
    "X live in Y": "X live in Y",
    "X pull out of Y": "X pull_out of Y",
    "take X into custody": "take X into custody",
    "X finds a solution to Y": "X find solution to Y",
    "give X money": "give money to X",
    "X was given money by Y": "X give money to Y",
    "X was elected president": "elect X as president",
    "reduce X risk": "reduce X risk",
    "acquire {when:time}": "acquire at_time X",
    "X acquire Y in {when:time}": "X acquire Y at_time Z",
    "X move to Y from Z": "X move from Y to Z",
    "the acquisition of Y": "acquisition/n of X",
    "X’s takeover of Y": "X's takeover/n of Y",
    "an attack on X": "attack/n on X",
    "ransom of X": "ransom/n of X",
    "die of X": "die of X",
    "X is dead": "X dead/a",
    "X is responsible for Y": "X responsible/a for Y",
    "X is the president of Y": "X be president of Y",
    "X play safe": "X play safe",
    "X founded Y": "X found/v Y",
    "X wound Y": "X wound Y",
    "X like Y": "X like Y",
    "police arrest X": "police arrest X",
    "X agreed to buy Y": "X agree to buy Y",
    "X is accused of killing Y": "accuse X of kill Y",
    "X fatally shot Y": "X fatally shoot Y",
    "X is singing Y": "X sing Y",
    "X hoped for Y": "X hope for Y",
    "X further Y": "X further Y",
    "X spent more than Y": "X spend more than Y",
    "X is willing to buy Y": "X willing/a to buy Y",
    "X phishes Y": "X phish Y",
}


@pytest.mark.parametrize(("text", "key"), KEYS.items())
def test_text_has_its_key(text, key):
    assert read_template(text).key == key
    assert read_template(key).key == key


def test_variables_keep_their_names_and_types():
    seed = read_template("{company} was sold to {buyer:person|org}")
    assert seed.text == "sell {company} to {buyer}"
    assert seed.variables == ("company", "buyer")
    assert seed.types == {"buyer": ("person", "org")}


@pytest.mark.parametrize(
    ("seed", "projections"),
    [
        ("X merge with Y", ["X merge with Y", "X merge", "merge with Y"]),
        (
            "X take Y into custody",
            ["X take Y into custody", "X take into custody", "take Y into custody"],
        ),
        ("X's takeover of Y", ["X's takeover/n of Y", "X's takeover/n", "takeover/n of Y"]),
    ],
)
def test_a_dropped_variable_takes_only_its_preposition(seed, projections):
    assert [each.text for each in read_template(seed).projections()] == projections


def test_a_template_contains_its_parts():
    assert read_template("arrest X on charge").contains(read_template("arrest X"))
    assert not read_template("arrest X").contains(read_template("arrest X"))
    assert not read_template("X arrest man").contains(read_template("arrest X"))


def test_other_readings_are_offered():
    assert "take over/p X" in [each.key for each in other_readings("take over X")]


def test_a_rule_knows_when_its_arguments_swap():
    assert read_rule("X buy from Y", "Y sell to X") == ("X buy from Y", "X sell to Y", True)
    assert read_rule("X buy Y", "Y is acquired by X") == ("X buy Y", "X acquire Y", False)
    with pytest.raises(TemplateError, match='"X acquire Z" has a variable that "X buy Y" lacks'):
        read_rule("X buy Y", "X acquire Z")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("X acquire Y with", "with"),
        ("X not buy Y", "not"),
        ("X buy Y; drop", ";"),
        ("X buy {company", "{"),
        ("X and Y merge", "and"),
        ("X buy/q Y", "buy/q"),
        ("X meet X", "X"),
    ],
)
def test_an_error_points_at_the_word(text, word):
    with pytest.raises(TemplateError) as error:
        read_template(text)
    assert str(error.value).endswith("\n  " + " " * text.rindex(word) + "^" * len(word))


@pytest.mark.parametrize("text", ["X buy " + "big " * 40 + "Y", "X " + "a" * 1_000_000])
def test_a_long_template_is_refused(text):
    with pytest.raises(LimitError):
        read_template(text)


WORDS = "found take safe arm money saw wound give name fast zog".split()


@st.composite
def trees(draw):
    names = iter("XYZABCDEFG")

    def phrase():
        if draw(st.booleans()):
            return tree.variable(next(names))
        inner = draw(st.sampled_from([None, tree.POSSESSOR, tree.MODIFIER]))
        edges = [(inner, tree.variable(next(names)))] if inner else []
        return tree.node(draw(st.sampled_from(WORDS)), tree.NOUN, edges)

    pos = draw(st.sampled_from([tree.VERB, tree.NOUN, tree.ADJECTIVE]))
    core = {"v": ["subj", "obj"], "n": ["poss"], "a": ["subj"]}[pos]
    relations = draw(st.sets(st.sampled_from([*core, "to", "of", "over", "up"]), max_size=3))
    edges = [(relation, phrase()) for relation in sorted(relations)]
    edges.append(("with", tree.variable(next(names))))
    return tree.node(draw(st.sampled_from(WORDS)), pos, edges)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(trees())
def test_a_tree_reads_back_from_its_key(root):
    template = Template.from_tree(root)
    assert read_template(template.key).root == template.root


PIECES = "X Y {a} {b:time} { } ' 's the was by to of up not buy bought buying / /n /v _ - ` \" \\ é"


@settings(derandomize=True, max_examples=1500, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split() + WORDS), max_size=7).map(" ".join)
    | st.text(max_size=12).map("X buy {}".format)
)
def test_any_text_is_read_or_refused(text):
    try:
        template = read_template(text)
    except KbError:
        return
    assert read_template(template.key).root == template.root
    assert read_template(template.text).variables == template.variables
    assert all(read_template(each.key).key == each.key for each in template.projections())


def test_a_seeds_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "seeds.toml"
    path.write_bytes(b'\xef\xbb\xbfBuy = "X buy Y"\r\n\r\nDie = ["X die", "kill X"]\r\n')
    seeds = read_seeds(path)
    assert {name: [seed.key for seed in own] for name, own in seeds.items()} == {
        "Buy": ["X buy Y"],
        "Die": ["X die", "kill X"],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('Buy = "X buy Y"\nDie = "X die of"', "seeds.toml, line 2: Cannot read"),
        ("Buy = X buy Y", "line 1"),
        ("Buy = 3", "line 1: Buy must be a seed"),
        ("", "has no seeds"),
    ],
)
def test_a_bad_seeds_file_names_its_line(tmp_path, content, message):
    (tmp_path / "seeds.toml").write_text(content)
    with pytest.raises((InputError, TemplateError), match=message):
        read_seeds(tmp_path / "seeds.toml")
