"""Classes of verbs and nouns that decide where an understood argument comes from."""

from kb.grammar import words

# "dozens of protesters" are protesters.
TRANSPARENT_HEADS = words(
    "dozen hundred thousand million score ten number group couple pair handful lot series kind "
    "type sort variety range majority minority most many much few several half part portion "
    "piece bunch crowd team total rest set host string amount percent pct % batch collection "
    "fragment form dose gang band troop column convoy trove list cache wave case episode "
    "occurrence incidence version gigabyte terabyte megabyte plenty multitude slew spate flurry"
)
# "the town of Adana" is Adana.
NAMED_PLACES = words("city town village state province district county region island port suburb")
# To buy "a stake in Telda" or "shares of Telda" is to buy Telda, in part.
HOLDINGS = words("stake shareholding holding share stock interest asset")
CURRENCIES = words(
    "$ us$ £ € ¥ dollar dlr dlrs cent ct cts euro pound stg sterling yen yuan franc mark rupee "
    "peso peseta lira lire crown krona kronor rouble ruble won usd eur gbp bitcoin btc"
)
COMPANY_ENDINGS = words("inc inc. corp corp. co co. ltd ltd. plc llc ag sa nv gmbh")
# "urged Darrow to resign": Darrow resigns.
OBJECT_CONTROL = words(
    "urge ask tell order force allow enable permit encourage persuade convince help lead cause "
    "require compel invite instruct push pressure prompt advise authorize direct expect want get "
    "hire send inspire warn challenge empower oblige forbid see leave pay recruit train trick "
    "press implore beg petition remind entice tempt lure coerce motivate teach appoint choose"
)
# "signed an agreement to buy": the signer buys.
HOLDING_VERBS = words(
    "have make sign reach enter announce launch begin start complete terminate end cancel drop "
    "abandon withdraw submit file receive win get obtain seek hold take unveil execute extend "
    "raise renew continue exercise consider be face deny plead admit express declare call_off "
    "scrap suspend commence increase amend revise finalize negotiate conclude discuss confirm "
    "release issue publish post use develop create deploy send provide offer roll_out push"
)
# "withdrew its offer": the offer is the subject's own.
OWNING_VERBS = words(
    "announce declare express state signal confirm reiterate renew withdraw drop abandon end "
    "terminate raise increase extend revise amend sweeten launch begin make submit unveil repeat"
)
# "made an arrest": the maker arrests.
LIGHT_VERBS = words(
    "make give do conduct carry_out launch stage mount perform commit complete close finalize "
    "conclude tender submit offer hold file lodge bring begin start continue resume plan propose "
    "attempt consider seek deny claim admit announce execute undertake issue wage lead organize "
    "join attend approve terminate cancel abandon call_off consummate pursue negotiate"
)
# "suffered an attack": the sufferer is attacked.
UNDERGOING_VERBS = words(
    "suffer face undergo receive sustain experience survive escape avoid resist"
)
# "his arrest" is of him, where "his attack" is by him.
POSSESSED_BY_OBJECT = words(
    "arrest kill murder assassinate execute capture release dismiss appoint elect convict indict "
    "detain deport extradite abduct kidnap injure nominate promote remove destroy defeat sentence "
    "imprison prosecute acquit rescue bury expel suspend impeach fire hire shoot slay oust "
    "transfer replace buy sell treat create construct close develop discover publish"
)
# Nouns of events that the lexicon does not tie to their verbs.
IRREGULAR_NOUNS = {"sell": "sale"}
# "an attack on the town" attacks the town.
OBJECT_AFTER_ON = words("attack assault raid strike ban impact influence bomb ambush tax effect")
# "velorin induced hepatitis", with or without its hyphen, is hepatitis.
CAUSAL_PARTICIPLES = words("induced associated related mediated")
# "a Paris-based firm"
HYPHEN_RELATIONS = {"base": "in", "bear": "in", "relate": "to", "associate": "with", "link": "to"}
# "charged with murder": the one charged murders.
LIGHT_PHRASES = frozenset(
    tuple(phrase.split("_"))
    for phrase in words(
        "charge_with accuse_of convict_of suspect_of guilty_of responsible_for blame_for agree_to "
        "participate_in involve_in engage_in confess_to"
    )
)
