import shutil
import textwrap
import unicodedata

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from text_samples import paragraphs

from kb.errors import InputError, SetupError
from kb.text.columns import split_trees
from kb.text.model import known_entity_labels, model_folder
from kb.text.parsed import entity_labels
from kb.text.parser import pipeline
from kb.text.parts import MAX_SENTENCE_WORDS
from kb.text.products import product
from kb.text.texts import parse_texts

CLEAN = (
    "Zoë's café said \"we won't sell\" to Norvik on Friday. It filed papers in São Paulo.\n\n"
    "Police detained José Velt."
)


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(model_folder())


def sentences(texts, **options):
    return [s for document in parse_texts(texts, **options) for s in document.sentences]


def trees(text):
    return [(s.words, s.tags, s.deps, s.heads) for s in sentences(text)]


def test_the_tuned_path_parses_as_stock_spacy_does(nlp):
    texts = paragraphs(60)
    assert sentences(texts) == sentences(nlp.pipe(texts))


def test_a_parse_does_not_depend_on_its_batch():
    texts = paragraphs(400, seed=1)
    together = [document.sentences for document in parse_texts(texts)]
    assert together[::20] == [sentences(text) for text in texts[::20]]


@pytest.mark.parametrize(("inputs", "outputs", "block"), [(288, 288, 192), (520, 128, 12)])
def test_a_rows_product_is_the_same_to_the_last_bit_in_any_batch(inputs, outputs, block):
    chance = np.random.default_rng(1)
    rows = chance.standard_normal((210, inputs), np.float32)
    weights = chance.standard_normal((inputs, outputs), np.float32)
    with pipeline():
        together = product(rows, weights, block)
        alone = [product(row[None], weights, block)[0] for row in rows]
    assert np.array_equal(together, alone)
    assert np.allclose(together, rows @ weights, atol=1e-3)


def test_entities_are_those_of_stock_spacy(nlp):
    texts = ["Omar Velt paid $5 million to Halloran Bank in Paris on Friday.", "It rained."]
    pairs = [(d, s) for d in parse_texts(texts) for s in d.sentences]
    assert entity_labels(pairs) == [[t.ent_type_ for t in doc] for doc in nlp.pipe(texts)]
    assert {"PERSON", "MONEY"} <= set(entity_labels(pairs)[0]) & known_entity_labels()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        "\n\n".join(textwrap.fill(p, 20) for p in CLEAN.split("\n\n")).replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "  " + CLEAN.replace(" ", " \t\u00a0").replace("\n\n", " \n \n\n  ") + "\n",
        CLEAN.replace("'", "’").replace('"we', "“we").replace('sell"', "sell”"),
        unicodedata.normalize("NFD", CLEAN),
        "🎉 " + CLEAN.replace("Friday", "Friday👍🏽").replace("to Norvik", "to❤️Norvik") + " 👨‍👩‍👧",
        CLEAN.replace("detained", "de\u00adtained").replace("filed", "ﬁled"),
        CLEAN.replace("Friday", "**Friday**").replace("to Norvik", "*to Norvik*"),
        "\x1b[1;32m" + CLEAN.replace("Friday", "Friday\x1b[0m"),
    ],
    ids="mark wrapped cr spaces curly decomposed emoji typeset markdown coloured".split(),
)
def test_text_as_people_save_it_parses_like_clean_text(text):
    assert trees(text) == trees(CLEAN)
    last = sentences(text)[-1]
    given = [text[start:end] for start, end in zip(last.starts, last.ends, strict=True)]
    assert [
        unicodedata.normalize("NFC", word).replace("\u00ad", "") for word in given
    ] == last.words


@pytest.mark.parametrize(
    ("headline", "words"),
    [
        ("Norvik Acquires Small Rival in Oslo", "Norvik acquires small rival in Oslo"),
        ("U.S. FARMERS SUE IBM OVER TELDA'S SEEDS", "U.S. farmers sue IBM over Telda 's seeds"),
        ("Police Arrest John O'Brien", "Police arrest John O'Brien"),
        ("Halloran Bank to merge with Westerby Trust",) * 2,
    ],
)
def test_a_headline_gets_ordinary_case(headline, words):
    assert " ".join(word for s in sentences(headline) for word in s.words) == words


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text() | st.text(" \n\r.'’AİßaǅX1\u0301\u200b\ufeff\ud800\0🎉ﬁ"))
def test_any_text_gives_trees_whose_tokens_lie_in_it(text):
    previous = 0
    for sentence in sentences(text):
        assert sum(head == token for token, head in enumerate(sentence.heads)) == 1
        assert all(word and not word.isspace() for word in sentence.words)
        for start, end in zip(sentence.starts, sentence.ends, strict=True):
            assert previous <= start < end <= len(text)
            assert text[start:end].split() == [text[start:end]]
            previous = start


def test_a_word_left_without_a_head_inside_a_tree_joins_it():
    bounds, heads, strays = split_trees(np.array([2, 1, 2, 4, 4]))
    assert (bounds.tolist(), heads.tolist()) == ([0, 3, 5], [2, 2, 2, 1, 1])
    assert np.flatnonzero(strays).tolist() == [1]


def test_a_sentence_past_the_limit_is_parsed_in_pieces_with_a_warning(caplog):
    text = "Norvik bought " + "Telda, " * 10_000 + "and Brask."
    parsed = sentences(text)
    assert sum(s.words.count("Telda") for s in parsed) == 10_000
    assert max(len(text[s.starts[0] : s.ends[-1]].split()) for s in parsed) <= MAX_SENTENCE_WORDS
    assert "parsed in pieces" in caplog.text


def test_a_long_paragraph_is_cut_between_sentences(caplog):
    text = "Norvik paid Mr. Velt on Friday. " * 600
    assert {s.words[0] for s in sentences(text)} == {"Norvik"}
    assert not caplog.text


def test_a_long_run_without_spaces_is_one_token():
    parsed = sentences("See " + "a,(é" * 250_000 + " now.")
    assert [start for s in parsed for start in s.starts] == [0, 4, 1_000_005, 1_000_008]


def test_texts_come_in_several_forms(nlp):
    texts = ["One.", ("b", "Two."), nlp.make_doc("Three."), ("d", nlp("Four.")), ""]
    assert [(d.id, d.text, len(d.sentences)) for d in parse_texts(texts)] == [
        ("0", "One.", 1),
        ("b", "Two.", 1),
        ("2", "Three.", 1),
        ("d", "Four.", 1),
        ("4", "", 0),
    ]
    with pytest.raises(InputError, match="Text 1 is of type NoneType"):
        sentences(["One.", None])


def test_the_keys_of_a_dict_or_data_frame_are_not_taken_for_texts(tmp_path):
    (document,) = parse_texts({"a1": "It rained."})
    assert (document.id, document.text) == ("a1", "It rained.")
    with pytest.raises(InputError, match="one column"):
        list(parse_texts(pytest.importorskip("pandas").DataFrame({"text": ["It rained."]})))
    with pytest.raises(InputError, match="extract_files"):
        list(parse_texts(tmp_path / "news.txt"))


def test_a_doc_keeps_its_own_parse_and_entities(nlp):
    doc = Doc(
        nlp.vocab,
        words=["Aspirin", "\n", "helps"],
        tags=["NNP", "_SP", "VBZ"],
        heads=[1, 2, 2],
        deps=["nsubj", "dep", "ROOT"],
        ents=["B-DRUG", "O", "O"],
    )
    [document] = parse_texts(doc)
    [sentence] = document.sentences
    assert (sentence.words, sentence.heads) == (["Aspirin", "helps"], [1, 1])
    assert entity_labels([(document, sentence)]) == [["DRUG", ""]]


def test_a_doc_with_other_dependency_labels_is_refused(nlp):
    doc = Doc(nlp.vocab, words=["Buy", "it"], heads=[0, 0], deps=["ROOT", "obj"])
    with pytest.raises(SetupError, match=r"labels \(obj\)"):
        sentences(doc)


def test_a_pipeline_with_more_components_runs_as_it_is(tmp_path):
    custom = spacy.load(model_folder())
    ruler = custom.add_pipe("entity_ruler", before="ner")
    ruler.add_patterns([{"label": "DRUG", "pattern": "aspirin"}])
    custom.to_disk(tmp_path)
    model, text = str(tmp_path), "She took aspirin."
    [document] = parse_texts(text, model=model)
    assert document.sentences == sentences(text)
    assert entity_labels([(document, document.sentences[0])], model) == [["", "", "DRUG", ""]]
    assert "DRUG" in known_entity_labels(model)


def test_a_model_that_cannot_be_used_gets_a_remedy(tmp_path):
    with pytest.raises(SetupError, match="neither an installed"):
        sentences("Hi.", model="no_such_model")
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(SetupError, match="needs a tagger and a parser"):
        sentences("Hi.", model=str(tmp_path / "blank"))
    shutil.copytree(model_folder(), tmp_path / "broken", ignore=shutil.ignore_patterns("parser"))
    with pytest.raises(SetupError, match="does not load"):
        sentences("Hi.", model=str(tmp_path / "broken"))


def test_when_the_fetch_fails_the_error_says_how_to_supply_the_model(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    monkeypatch.setenv("KB_CONDA_CHANNEL", (tmp_path / "empty").as_uri())
    with pytest.raises(SetupError, match=r"could not be fetched.*--model"):
        model_folder()
