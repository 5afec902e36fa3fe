"""Tell pdflatex how to print the letters that it would otherwise stop at."""

import unicodedata

_WESTERN = set(map(chr, range(0xA1, 0x180))) - set("ĦħĸĿŀŉŦŧſ") | set("‘’“”–—…€")
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρςστυφχψωΓΘΛΞΠΥΦΨΩ",
        """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho
        varsigma sigma tau upsilon varphi chi psi omega
        Gamma Theta Lambda Xi Pi Upsilon Phi Psi Omega""".split(),  # noqa: SIM905
        strict=True,
    )
) | {"Δ": "Delta", "Σ": "Sigma", "≥": "ge", "≠": "ne"}
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
# Each letter's place in the AMS's Cyrillic font, which comes with every TeX.
_CYRILLIC = dict(
    zip(
        "абвгдеёжзийклмнопрстуфхцчшщъыьэюяАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ",
        b"abvgde\x1b\x19zi\x1aklmnoprstufhcqxw\x7fy~\x0b\x18\x1f"
        b"ABVGDE\x13\x11ZI\x12KLMNOPRSTUFHCQXW_Y^\x03\x10\x17",
        strict=True,
    )
)


def declarations(text: str) -> str:
    """Lines for a preamble. A letter that no usual font has is printed as its Unicode number."""
    return "".join(
        f"\\DeclareUnicodeCharacter{{{ord(letter):04X}}}"
        f"{{{_stand_in(letter) or f'{{[U+{ord(letter):04X}]}}'}}}\n"
        for letter in _foreign(text)
    )


def unprintable(text: str) -> list[str]:
    """The letters of `text` that pdflatex can show only by their numbers."""
    return [letter for letter in _foreign(text) if not _stand_in(letter)]


def _foreign(text: str) -> list[str]:
    return sorted(letter for letter in set(text) - _WESTERN if not letter.isascii())


def _stand_in(letter: str) -> str | None:
    """The letter itself from another font or, failing that, the letter without its accents."""
    for form in (letter, unicodedata.normalize("NFD", letter)[0]):
        if form in _GREEK:
            return rf"\ensuremath{{\{_GREEK[form]}}}"
        if form in _CYRILLIC:
            return rf"{{\font\cyrillic=wncyr10 \cyrillic\char{_CYRILLIC[form]}}}"
        if form in _LIKE_LATIN or (form.isascii() and form.isalpha()):
            return _LIKE_LATIN.get(form, form)
    return None
