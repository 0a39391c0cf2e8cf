"""A raw parse of one sentence: what the parser gives and a corpus stores."""

from dataclasses import dataclass


@dataclass(slots=True)
class Sentence:
    """Parallel lists, one item a token. White space is never a token.

    `words` are as the parser saw them (composed accents, straight quotes, a headline's case
    restored), while `starts` and `ends` count characters of the document's text as given.
    `tags` are Penn Treebank tags and `deps` the labels of spaCy's English pipelines.
    `heads` index these lists, and the root is its own head.
    """

    words: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]
    starts: list[int]
    ends: list[int]
