"""Read an email address, written or dictated."""

import re

from base.language.letters import LETTER, letter_named
from base.language.text import folded

# Bounded, so that a long word costs no more than its length.
EMAIL = re.compile(
    r"(?<![\w.+-])\w[\w.+-]{0,63}@[^\W_][\w-]{0,62}(?:\.[\w-]{1,63}){0,4}\.[a-zA-Z]{2,24}\b"
)
_AT = re.compile(r"@|\barroba\b|\bat\b")
_DOT = r"(?:\.|,? (?:punto|dot),? )"
_LABEL = r"(?!(?:punto|dot|arroba|at)\b)[^\W_]{1,40}"
_DOMAIN = re.compile(
    rf",? ?(?P<name>{_LABEL}(?:(?:[ -]){_LABEL}){{0,2}})"
    rf"(?P<ending>(?:{_DOT}(?!(?:y|el|la|and)\b)[a-z]{{2,12}}\b){{1,3}})"
)
_TOKEN = re.compile(r"gui[oó]n (?:bajo|medio|alto|normal)|barra baja|uve doble|[iy] griega|\w+")
_SIGNS = {
    "punto": ".",
    "dot": ".",
    "guion bajo": "_",
    "barra baja": "_",
    "underscore": "_",
    **dict.fromkeys(["guion", "guion medio", "guion alto", "guion normal", "dash", "hyphen"], "-"),
}
_ASIDE = re.compile(
    r",? (?:y )?(?:tod[oa] )?(?:junto|seguido|en min[uú]sculas?|sin (?:puntos|espacios|tildes?"
    r"|acentos?)|all one word|(?:all |in )?lower ?case)\b,?"
)
_LEADS_IN = re.compile(
    r"a|al|anote|apunta|apunte|bien|claro|como|con|correo|cuenta|digo|direccion|e|eh|el|electronico"
    r"|email|en|era|es|mail|mejor|mi|mio|mira|mire|no|o|para|perdon|perdone|por|pues|que|seria|si"
    r"|sino|son|vale|y|address|and|is|it|me|my|not|ok|on|or|please|s|sorry|sure|to|use|yeah|yes"
    r"|de|desde|favor|gracias|ponga|deletreo|dicto|doy|repito|escriba|personal|trabajo|empresa"
    r"|(?:mand|envi|apunt|anot)\w*l[oa]s?"
)
_MOST_UNJOINED_WORDS = 3
_LOCAL_CHARACTERS = 160
_LETTER = re.compile(LETTER)


def with_written_emails(text: str) -> str:
    """`text` is in lower case, with numbers in digits."""
    if not _AT.search(text):
        return text
    text = _ASIDE.sub("", text)
    written, done = "", 0
    for at in _AT.finditer(text):
        if at.start() < done or not (domain := _DOMAIN.match(text, at.end())):
            continue
        begin = max(done, at.start() - _LOCAL_CHARACTERS)
        before = text[begin : at.start()]
        if at[0] == "@" and not before.endswith(" ") and " " not in domain[0]:
            local = _spoken_start(before)
        elif at[0] == "at" and not _may_follow_at(before, domain):
            continue
        else:
            local = _local_part(before)
        if local:
            start, name = local
            ending = re.sub(_DOT, ".", domain["ending"])
            host = "".join(_SIGNS.get(word, word) for word in folded(domain["name"]).split())
            written += f"{text[done : begin + start]}{name}@{host}{ending}"
            done = domain.end()
    return written + text[done:]


def _spoken_start(before: str) -> tuple[int, str] | None:
    """A recogniser may write only the end of an address: "lucía punto ferrer@gmail.com"."""
    spoken = re.search(r"\b(?:punto|dot|gui[oó]n|bajo|underscore) \S+$", before)
    return _local_part(before) if spoken else None


def _may_follow_at(before: str, domain: re.Match[str]) -> bool:
    """Not "look at the site dot com", nor "I signed up at school.org"."""
    if domain["name"].split()[0] in ("the", "a", "your", "my", "our"):
        return False
    return " " in domain["ending"] or bool(re.search(r"\b(?:dot|e?mail|address)\b|\w\.\w", before))


def _is_spelled(word: str) -> bool:
    return bool(_LETTER.fullmatch(word)) and not _LEADS_IN.fullmatch(word)


def _local_part(before: str) -> tuple[int, str] | None:
    """Walk back from the "arroba" to where the address starts."""
    tokens = list(_TOKEN.finditer(before))
    words = [folded(token[0]) for token in tokens]
    name, start, unjoined, needs_word = "", len(before), 0, True
    for index in reversed(range(len(tokens))):
        word, gap = words[index], before[tokens[index].end() : start]
        if word in _SIGNS:
            name, needs_word = _SIGNS[word] + name, True
        else:
            is_short = word.isdigit() or bool(_LETTER.fullmatch(word))
            if gap in (".", "-", "+"):
                name = gap + name
            elif not needs_word:
                earlier = words[index - 1] if index else ""
                spelled = len(word) == 1 and _is_spelled(earlier)
                if _LEADS_IN.fullmatch(word) and not (spelled or earlier in _SIGNS):
                    break
                if gap.strip(" ," if is_short or name[0].isdigit() else " "):
                    break
                unjoined += not is_short
                if unjoined == _MOST_UNJOINED_WORDS:
                    break
            name, needs_word = (word if word == "de" else letter_named(word)) + name, False
        start = tokens[index].start()
    return None if needs_word or _LEADS_IN.fullmatch(name) else (start, name)
