"""`kb_extractor` in spaCy pipelines. Nothing here imports it: the entry point must."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin, Span
from workbench_samples import SEED, SENTENCES, load_rules

from kb.errors import SetupError, StoreError, TemplateError
from kb.text.model import model_folder


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return load_rules(str(tmp_path_factory.mktemp("component") / "rules.db"))


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    """A pipeline whose database is gone."""
    nlp = spacy.load(model_folder())
    nlp.add_pipe("entity_ruler", before="ner").add_patterns([{"label": "PET", "pattern": "cat"}])
    path = load_rules(str(tmp_path_factory.mktemp("component") / "rules.db"))
    seeds = {"Acquire": SEED, "Feed": "X feed {pet:PET}"}
    nlp.add_pipe("kb_extractor", config={"seeds": seeds, "db": path})
    Path(path).unlink()
    return nlp


def spans(doc):
    return [(span.text, span.label_) for span in doc.spans["sc"]]


def test_events_and_spans_are_on_the_doc(nlp):
    doc = nlp("It rained.\n\nNorvik  bought the old mill.")
    (event,) = doc._.events
    assert [doc.text[each.start : each.end] for each in event.arguments] == [
        "Norvik",
        "the old mill",
    ]
    assert spans(doc) == [("Norvik", "buyer"), ("bought", "Acquire"), ("the old mill", "company")]
    assert "company" in displacy.render(doc, style="span", jupyter=False)
    assert nlp("")._.events == spans(nlp("It rained.")) == []


def test_it_uses_the_docs_own_parse_and_keeps_other_spans(nlp):
    annotations = {"tags": ["NN", "VBD", "NN"], "heads": [1] * 3, "deps": ["dobj", "ROOT", "nsubj"]}
    doc = Doc(nlp.vocab, ["mills", "bought", "trusts"], **annotations)
    doc.spans["sc"] = [Span(doc, 0, 2, "theirs")]
    component = nlp.get_pipe("kb_extractor")
    component(component(doc))
    assert len(doc._.events) == 1
    assert spans(doc) == [
        ("mills", "company"),
        ("mills bought", "theirs"),
        ("bought", "Acquire"),
        ("trusts", "buyer"),
    ]


def test_the_pipelines_own_entity_labels_are_types(nlp):
    assert ("the cat", "pet") in spans(nlp("She feeds the cat."))
    assert "pet" not in dict(spans(nlp("She feeds the fire."))).values()


def test_two_processes_a_docbin_and_a_pickle_give_the_same(nlp):
    alone = list(nlp.pipe(SENTENCES))
    stored = DocBin(docs=alone, store_user_data=True).to_bytes()
    copy = pickle.loads(pickle.dumps(nlp.get_pipe("kb_extractor")))
    assert sum(len(doc._.events) for doc in alone) > 5
    for docs in (
        nlp.pipe(SENTENCES, n_process=2, batch_size=3),
        DocBin().from_bytes(stored).get_docs(nlp.vocab),
        map(copy, nlp.pipe(SENTENCES, disable=["kb_extractor"])),
    ):
        assert [(d._.events, spans(d)) for d in docs] == [(d._.events, spans(d)) for d in alone]


def test_a_saved_pipeline_loads_in_a_new_process_without_the_database(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    code = "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])._.events)"
    command = [sys.executable, "-c", code, tmp_path, SENTENCES[0]]
    printed = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    assert printed.strip() == str(nlp(SENTENCES[0])._.events)
    with pytest.raises(SetupError, match="another release"):
        nlp.get_pipe("kb_extractor").from_bytes(b"entailment-kb 0.0\n")


def test_other_labels_and_no_parse_are_explained(database):
    nlp, config = spacy.blank("en"), {"seeds": SEED, "db": database}
    component = nlp.add_pipe("kb_extractor", config=config)
    with pytest.raises(SetupError, match="needs a dependency parse"):
        nlp("Norvik bought Telda.")
    universal = Doc(
        nlp.vocab, ["Buy", "it"], tags=["VB", "PRP"], heads=[0, 0], deps=["ROOT", "obj"]
    )
    with pytest.raises(SetupError, match=r"labels \(obj\)"):
        component(universal)
    nlp.add_pipe("parser").add_label("obl")
    with pytest.raises(SetupError, match=r"labels \(obl\)"):
        nlp.add_pipe("kb_extractor", "second", config=config)


def test_a_wrong_seed_or_database_fails_when_added(database, tmp_path):
    nlp = spacy.blank("en")
    with pytest.raises(TemplateError):
        nlp.add_pipe("kb_extractor", config={"seeds": "acquire", "db": database})
    with pytest.raises(StoreError, match="does not exist"):
        nlp.add_pipe("kb_extractor", config={"seeds": SEED, "db": str(tmp_path / "none.db")})
