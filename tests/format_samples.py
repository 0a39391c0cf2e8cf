"""Invented samples of the published formats, under their published names."""

import re

FILES = {
    "reverb_global_sample.txt": """\
buy\tacquire
buy@R@\tacquire@R@
buy from\tsell to@R@
be acquired by\tacquire@R@
be bought by\town@R@
sell some of\tdispose of
make no mention of\tignore
look at in\tsee
only one cell
""",
    "ResourceEdges.txt": """\
<contain::fruit::metal>\t->\t<be find in::metal::fruit>
<contain::food::metal>\t->\t<be find in::metal::food>
<contain::drug::metal>\t->\t<be find in::metal::drug>
<beat::team::team>\t-R>\t<lose to::team::team>
<beat::team::team>\t->\t<defeat::team::team>
<cause by::disease::germ>\t->\t<can lead to::germ::disease>
<, base in::firm::city>\t->\t<be present in::firm::city>
<visit::state::state>\t->\t<host::state::state>
<visit::city::city>\t-R>\t<host::city::city>
""",
    "verbocean.sample.txt": """\
### A comment
slay [stronger-than] hurt :: 20.5
marry [happens-before] divorce :: 12.0
mend [similar] repair :: 15.0
sell [stronger-than] buy :: 14.0
buy [opposite-of] sell :: 19.0
hum [unk] paint :: 11.0
""",
    "catvar21.signed": """\
pebble_N%7
destroy_V%63#destruction_N%7#destroyer_N%3#destructive_AJ%7
""",
    "NOMLEX-2001.txt": """\
(NOM :VERB "invade" :ORTH "invasion"
     :PLURAL-FREQ "1:9 (rare; see notes"
     :NOM-TYPE ((VERB-NOM))
     :VERB-SUBJ ((DET-POSS))
     :VERB-SUBC ((NOM-NP :OBJECT ((PP-OF) (PP :PVAL ("into"
                                                     "upon"))))))
; a comment (with a bracket
(NOM :ORTH "founder2" :VERB "found" :NOM-TYPE ((SUBJECT))
     :VERB-SUBC ((NOM-NP :OBJECT ((PP-OF)))))
(NOM :ORTH "handover" :VERB "hand" :NOM-TYPE ((VERB-PART :ADVAL ("over")))
     :VERB-SUBJ ((NOT-PP-BY)) :VERB-SUBC ((NOM-PART-NP :OBJECT ((PP-OF)))))
""",
    "ppdb-2.0-s-all": """\
[VBD] ||| murdered ||| killed ||| PPDB2.0Score=4.2 p(e|f)=1.5 ||| 0-0 ||| ForwardEntailment
[VP] ||| harms [NP,1] ||| poisons [NP,1] ||| PPDB2.0Score=3 ||| 0-0 ||| ReverseEntailment
[S] ||| [NP,1] owns [NP,2] ||| [NP,2] belongs to [NP,1] ||| PPDB2.0Score=NA ||| 0-0 ||| Equivalence
[NN] ||| car ||| automobile ||| PPDB2.0Score=4.9 ||| 0-0 ||| Equivalence
[VB] ||| win ||| lose ||| PPDB2.0Score=3.1 ||| 0-0 ||| Exclusion
""",
    "person#thing_sim.txt": """\
types: person#thing, num preds: 2
predicate: (wield.1,wield.2)#person#thing
num neighbors: 4

Lin sims
(drop.1,drop.2)#person#thing 0.9

BInc sims
(wield.1,wield.2)#person#thing 1.0
(fight.1,fight.with.2)#person#thing 6.5E-1
(hold.2,hold.by.2)#thing#person 0.4
NEG__(lose.1,lose.2)#person#thing 0.3

cos sims
(sell.1,sell.2)#person#thing 0.8

predicate: (owner.1,owner.of.2)#person_1#person_2
num neighbors: 1

iter 0 sims
(pay.1,pay.2)#person_1#person_2 0.2
iter 1 sims
(register.2,register.to.2)#person_2#person_1 0.7
""",
}

WORDNET = {
    "data.verb": """\
  A licence line
01 35 v 02 mend 0 patch_up 0 001 @ 02 v 0000 01 + 08 00 | a gloss
02 30 v 01 improve 0 002 ! 03 v 0101 + 11 n 0101 01 + 08 00 | a gloss
03 30 v 01 worsen 0 002 ! 02 v 0101 @ 02 v 0000 01 + 08 00 | a gloss
04 35 v 01 fell 0 001 > 05 v 0000 01 + 08 00 | a gloss
05 38 v 01 fall 0 000 01 + 01 00 | a gloss
06 29 v 01 snore 0 001 * 07 v 0000 01 + 02 00 | a gloss
07 29 v 01 sleep 0 000 01 + 02 00 | a gloss
08 29 v 02 mend 0 heal 0 000 01 + 01 00 | a rare sense
""",
    "index.verb": "mend v 2 0 2 0 01 08\n"
    + "".join(
        f"{word} v 1 0 1 0 0{at}\n"
        for at, word in enumerate("patch_up improve worsen fell fall snore sleep heal".split(), 1)
    ),
    "data.noun": "11 04 n 01 improvement 0 001 + 02 v 0101 | a gloss\n",
    "index.noun": "improvement n 1 0 1 0 11\n",
    "cntlist.rev": "mend%2:35:00:: 1 90\n",
    **dict.fromkeys("data.adj index.adj data.adv index.adv".split(), ""),
    **dict.fromkeys("noun.exc verb.exc adj.exc adv.exc".split(), ""),
}

# (frame, word): sentences with the *target* and each [Element words].
FRAMES = {
    ("Attack", "attack.v"): ["[Assailant The army] *attacked* [Victim the town] ."] * 4,
    ("Attack", "bomb.v"): ["[Victim The port] was *bombed* [Assailant by rebels] ."] * 4,
    ("Death", "die.v"): ["[Protagonist The king] *died* ."] * 4,
    ("Death", "death.n"): ["They mourned the *death* [Protagonist of the poet] ."] * 4,
    ("Commerce", "buy.v"): ["[Buyer The firm] *bought* [Seller from the farmer] ."] * 4,
    ("Commerce", "sell.v"): ["[Seller The farmer] *sold* [Buyer to the firm] ."] * 4,
}


def write_folder(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def framenet_files():
    return {
        f"lu/lu{number}.xml": f'<lexUnit xmlns="http://framenet.icsi.berkeley.edu" name="{word}" '
        f'frame="{frame}"><subCorpus>{"".join(map(annotated, sentences))}</subCorpus></lexUnit>'
        for number, ((frame, word), sentences) in enumerate(FRAMES.items())
    }


def annotated(marked):
    text, layers = "", {"Target": "", "FE": '<label itype="INI" name="Time"/>'}
    for name, words, target, plain in re.findall(r"\[(\w+) ([^]]+)\]|\*(\w+)\*|([^[*]+)", marked):
        start, text = len(text), text + words + target + plain
        label = f'<label start="{start}" end="{len(text) - 1}" name="{name or "Target"}"/>'
        if not plain:
            layers["FE" if name else "Target"] += label
    inner = "".join(f'<layer rank="1" name="{n}">{labels}</layer>' for n, labels in layers.items())
    return f"<sentence><text>{text}</text><annotationSet>{inner}</annotationSet></sentence>"
