"""One short WordNet definition for each word, and one for each of its other parts of speech."""

import re
from collections.abc import Iterable, Iterator, Set

from scripts.lexicon.inflections import Inflections
from scripts.lexicon.wordnet import Sense, WordNet

_RUDE_USAGES = {"obscenity", "ethnic_slur", "disparagement"}
_RUDE_GLOSS = re.compile(r"(offensive|obscene|derogatory|vulgar|disparaging) (term|name|slang)")
# In a gloss HOMO is always the genus, while these words never have their ordinary sense.
_POLITE_IN_A_GLOSS, _RUDE_IN_A_GLOSS = {"homo"}, {"retarded", "whore", "whores"}


def definitions(
    words: Iterable[str], offensive: Set[str], inflections: Inflections, net: WordNet
) -> Iterator[tuple[str, str]]:
    rude = (offensive - _POLITE_IN_A_GLOSS) | _RUDE_IN_A_GLOSS
    for word in words:
        firsts: dict[str, str] = {}
        for sense in net.senses(word):
            text = sense.gloss.partition('"')[0].rstrip(" ;:,(")
            if not _is_rude(sense, net) and rude.isdisjoint(re.findall("[a-z]+", text.lower())):
                firsts.setdefault(sense.part, text)
        # ARE is a unit of area too, but a player who asks means the form of BE.
        overshadowed = not net.total_uses(word) and any(
            net.total_uses(lemma) > 5 for lemma in inflections.lemmas(word)
        )
        if firsts and not overshadowed:
            commonest = max(firsts, key=lambda part: net.uses[word, part])
            yield word, firsts.pop(commonest)
            yield from ((f"{word}:{part}", text) for part, text in firsts.items() if part != "adv")


def _is_rude(sense: Sense, net: WordNet) -> bool:
    return bool(net.usages(sense) & _RUDE_USAGES or _RUDE_GLOSS.search(sense.gloss))
