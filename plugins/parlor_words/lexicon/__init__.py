"""The referee's English: which words stand, which steals change the meaning, what can be made.

    lexicon = load().amended(allow=["zorb"], bar=["qua"])
    lexicon.check("gonna").message                  # GONNA is slang.
    lexicon.judge("pear", "pears").explanation      # PEARS is the plural of PEAR.
    list(lexicon.search().growths("pear", "st"))    # ..., "pears", "spear", ...
    lexicon.suggest("Florence Nightingale", 10)     # phrases, as tuples of words

Words may be passed as people type them. Words come back in lower case.
"""

from parlor_words.lexicon.checks import Check, Reason
from parlor_words.lexicon.index import Tier
from parlor_words.lexicon.judge import Judgement
from parlor_words.lexicon.letters import letters_of, normalise
from parlor_words.lexicon.lexicon import Lexicon
from parlor_words.lexicon.loading import load
from parlor_words.lexicon.search import Join, Search
from parlor_words.lexicon.word_list import WordListError

__all__ = [
    "Check",
    "Join",
    "Judgement",
    "Lexicon",
    "Reason",
    "Search",
    "Tier",
    "WordListError",
    "letters_of",
    "load",
    "normalise",
]
