"""Closed classes of English words, shared by the template reader and the canonical graph."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words("a an the this that these those its his her their my our your some any each")
BE = words("be is are was were been being am")
HAVE = words("have has had having")
DO = words("do does did")
MODALS = words("can could may might must shall should will would")
NEGATIONS = words("not never no n't cannot")
CONJUNCTIONS = words("and or but nor if because while when whether which who whom whose")
PRONOUNS = words(
    "i me you he him she her it we us they them his its their my our your mine ours theirs "
    "this that these those who whom whose which what there one someone something anyone anything "
    "everyone everything nobody nothing myself yourself himself herself itself ourselves "
    "themselves"
)
PREPOSITIONS = words(
    "aboard about above across after against along alongside amid among around as at before "
    "behind below beneath beside between beyond by despite down during except for from in inside "
    "into like near of off on onto outside over past per since than through throughout to toward "
    "towards under until up upon versus via with within without "
    "according_to ahead_of along_with because_of due_to instead_of next_to out_of prior_to"
)
TIME_PREPOSITIONS = words("in on at during")
FUNCTION_WORDS = (
    DETERMINERS | BE | HAVE | DO | MODALS | NEGATIONS | CONJUNCTIONS | PRONOUNS | PREPOSITIONS
)

# Straight after a verb these always join it: "X gobble up Y".
PLAIN_PARTICLES = words("up down out off away back apart aside forward forth together ahead")
# These are prepositions too, and join only the verbs listed: "take over X", but "fight over X".
AMBIGUOUS_PARTICLES = {
    "over": words("take hand turn run pull win bring carry knock roll tip send make sign flip"),
    "in": words(
        "bring take turn hand call fill give kick rein phase step weigh cash chip pull rake usher "
        "swear plug log haul let draw"
    ),
    "on": words("take carry pass put turn bring switch try egg"),
    "through": words("push ram carry"),
    "about": words("bring"),
    "around": words("turn"),
    "along": words("bring pass"),
}
PARTICLES = PLAIN_PARTICLES | AMBIGUOUS_PARTICLES.keys() | words("by across behind")

# "give X money" is "give money to X".
DATIVE_VERBS = words(
    "give send sell pay offer lend loan grant award owe hand show teach promise mail email issue "
    "feed deny allocate assign lease serve tell"
)
# "name X president" is "name X as president".
NAMING_VERBS = words("name elect appoint call declare consider dub crown label deem nominate")
# Before "of" any other word that can be a noun is one: "die of X", but "ransom of X".
VERBS_WITH_OF = words("die suspect convict dream think know speak make strip clear cure boast hear")


def is_particle_verb(verb: str, particle: str) -> bool:
    return particle in PLAIN_PARTICLES or verb in AMBIGUOUS_PARTICLES.get(particle, ())
