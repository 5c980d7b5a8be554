"""The names of the letters, as people spell aloud. In lower case and without accents."""

_NAMES = {
    "b": "be",
    "c": "ce",
    "d": "de",
    "f": "efe",
    "g": "ge",
    "h": "hache",
    "j": "jota",
    "k": "ka|ca",
    "l": "ele",
    "m": "eme",
    "n": "ene",
    "p": "pe",
    "q": "cu",
    "r": "erre|ere",
    "s": "ese",
    "t": "te",
    "v": "uve",
    "w": "uve doble|doble uve|double u",
    "x": "equis",
    "y": "i griega|y griega|ye",
    "z": "zeta|ceta|zed|zee",
    "i": "i latina",
}
_LETTERS = {name: letter for letter, names in _NAMES.items() for name in names.split("|")}
# The longest first, so that "uve doble" is not read as "uve".
LETTER = rf"(?:{'|'.join(sorted(_LETTERS, key=len, reverse=True))}|[a-z])"


def letter_named(name: str) -> str:
    """Any other word comes back as it is."""
    return _LETTERS.get(name, name)
