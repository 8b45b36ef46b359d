"""The glossary's terms, and the tables with which the browser reads a query in the book's words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

GLOSSARY_ENTRY = re.compile(r"^\[(.+)\]\((\S+)\)\n: +(.*)", re.MULTILINE)
FORMULA = re.compile(r"\$[^$]*\$")
GREEK_LETTERS = {"α": "alpha", "β": "beta", "ε": "epsilon", "λ": "lambda", "σ": "sigma"}
TYPED_FORMS = str.maketrans({"'": "", "’": ""} | {k: f" {v} " for k, v in GREEK_LETTERS.items()})
WORD = re.compile(r"[^\W_]+|[<>]")
MAX_NAME_WORDS = 6
MIN_COMPLETION_COUNT = 3
MIN_SPELLING_SIMILARITY = 0.9
# British pattern: American replacement
SPELLING_RULES = {
    r"(?<=[a-z]{3}[iy])s(?=(?:e[drs]?|ers|ing|ations?)$)": "z",
    r"(?<=[a-z]{2}[aeiou])ll(?=(?:e[dr]|ers|ing)$)": "l",
    r"(?<=[a-z]{3})our(?=(?:s|ed|ing|hood)?$)": "or",
    r"(?<=[a-z]{2}t)re(?=s?$)": "er",
    r"(?<=[a-z]{2}t)r(?=(?:ed|ing)$)": "er",
}
STOP_WORDS = """
    < > a about actually after all also always am an and any are as at be been before being between
    but by can cannot cant concept could data dataset deal define definition did difference do does
    doesnt dont each example explain explained explanation for formula from get give go good had
    happen happens has have how i if in instead into intuition is isnt it its know make makes me
    meaning model much my need no not of on or our problem really should so some tell than that the
    their them then there these they thing this to too up us use used using versus very vs was way
    we were what whats when where which while who why will with work works would you your
    """
# Verbs that a query and the book use interchangeably. Technical synonyms belong in the glossary.
VERB_GROUPS = (
    "add include",
    "assume assumption",
    "check detect diagnose",
    "choose choice pick select tune",
    "decrease fall lower reduce",
    "derive derivation proof prove",
    "drop omit remove",
    "fix avoid cure handle prevent remedy",
    "increase grow raise rise",
    "interpret interpretation read",
)


@dataclass(frozen=True)
class Term:
    """A glossary entry. `token` stands for all of `names` in the index."""

    token: str
    names: list[str]
    url: str
    definition: str


def parse_glossary(markdown: str, to_url: Callable[[str], str]) -> list[Term]:
    """Each entry is `[Term (synonym, synonym)](link)` and a definition. `to_url` resolves links."""
    entries = GLOSSARY_ENTRY.findall("\n".join(markdown.splitlines()))
    return [
        Term(
            f"zz{index:03}",
            [name.strip() for name in re.split(r"[(),]", label) if name.strip()],
            to_url(link),
            FORMULA.sub("", definition),
        )
        for index, (label, link, definition) in enumerate(entries)
    ]


def split_words(text: str) -> list[str]:
    """The words as a reader types them: "Cook's R²" gives Cooks and R2."""
    return WORD.findall(unicodedata.normalize("NFKC", text).translate(TYPED_FORMS))


def map_names(terms: Iterable[Term]) -> dict[str, str]:
    """Each term's token, by each name and its plural, written without spaces or punctuation.

    An abbreviation keeps its case, so that "did" and "late" in the text are not DiD and LATE.
    Each of VERB_GROUPS has a token too.
    """
    tokens = {
        form: f"zv{index:03}"
        for index, verbs in enumerate(VERB_GROUPS)
        for verb in verbs.split()
        for form in (verb, f"{verb.removesuffix('e')}ing")
    }
    for term in terms:
        for name in term.names:
            key = "".join(split_words(name))
            is_abbreviation = " " not in name and re.fullmatch(r"[A-Z]i?[A-Z]+", key)
            tokens[key if is_abbreviation else key.lower()] = term.token
    return {f"{key}s": token for key, token in tokens.items() if len(key) > 1} | tokens


def find_tokens(text: str, tokens: dict[str, str], *, nested: bool = False) -> list[str]:
    """The token of each name in `text`, given the result of map_names.

    A name within a longer one, as "loss" is in "log loss", counts only if `nested` is true.
    """
    found = []
    words = split_words(text)
    previous_end = 0
    for start in range(len(words)):
        for end in range(min(start + MAX_NAME_WORDS, len(words)), start, -1):
            key = "".join(words[start:end])
            token = tokens.get(key) or tokens.get(key.lower())
            if token and (nested or end > previous_end):
                found.append(token)
                previous_end = end
    return found


def list_words(texts: Iterable[str], min_count: int = 1) -> list[str]:
    """The distinct words of three or more letters, in lower case, most frequent first."""
    counts = Counter(word.lower() for text in texts for word in split_words(text))
    words = [word for word, count in counts.most_common() if count >= min_count]
    return [word for word in words if word.isalpha() and len(word) > 2]


def build_query_tables(
    titles: Sequence[str], texts: Sequence[str], terms: Sequence[Term]
) -> dict[str, object]:
    """The content of vocabulary.json. `words` is in order of preference as a completion."""
    names = [name for term in terms for name in term.names]
    spellings = _list_spellings(list_words([*titles, *texts]), terms)
    words = [*list_words([*titles, *names]), *list_words(texts, MIN_COMPLETION_COUNT), *spellings]
    return {
        "tokens": {name.lower(): token for name, token in map_names(terms).items()},
        "maxNameWords": MAX_NAME_WORDS,
        "spellings": spellings | GREEK_LETTERS,
        "stopWords": STOP_WORDS.split(),
        "words": list(dict.fromkeys(words)),
    }


def _list_spellings(words: Sequence[str], terms: Iterable[Term]) -> dict[str, str]:
    """Map each other spelling of a word to the book's own."""
    spellings = {
        re.sub(pattern, replacement, word): word
        for pattern, replacement in SPELLING_RULES.items()
        for word in words
        if re.search(pattern, word)
    }
    for term in terms:
        own_name, *synonyms = (name.lower().split() for name in term.names)
        for synonym in synonyms:
            for own, other in zip(own_name, synonym, strict=False):
                if 1 > SequenceMatcher(None, own, other).ratio() >= MIN_SPELLING_SIMILARITY:
                    spellings |= {other: own} if own.isalpha() and other.isalpha() else {}
    return spellings
