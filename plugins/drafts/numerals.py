"""Writes numbers as words, in the way that they are most often said."""

import re
import unicodedata
from contextlib import suppress

from num2words import num2words

_CURRENCIES = {
    "$": ("dollar", "cent", "cents"),
    "€": ("euro", "cent", "cents"),
    "£": ("pound", "penny", "pence"),
}
_PERCENT = {"en": "percent", "ar": "بالمئة", "de": "Prozent", "es": "por ciento", "fr": "pour cent"}
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
SCALES = ("thousand", "million", "billion", "trillion")
_HAN = "零一二三四五六七八九"


def spelled(text: str, language: str) -> str:
    """Digits stay where the language's number words are not known, so that the checks point to them."""
    text = re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), text)
    if language in ("zh", "yue"):
        return _chinese(text)
    if language == "en":
        for pattern, say in _ENGLISH:
            text = re.sub(pattern, lambda match, say=say: f" {say(*match.groups())} ", text)
    else:
        with suppress(NotImplementedError, OverflowError):
            text = re.sub(r"\d+(?:[.,]\d+)*", lambda match: f" {_other(match[0], language)} ", text)
    if language in _PERCENT:
        text = re.sub("[%٪]", f" {_PERCENT[language]} ", text)
    return re.sub(r" (?=[.,?!،؟](?!\w)|'s)|-(?= )|(?<= )-", "", " ".join(text.split())).strip()


def _other(number: str, language: str) -> str:
    if re.fullmatch(r"\d{1,3}([.,]\d{3})+", number):
        number = re.sub("[.,]", "", number)
    if re.fullmatch(r"\d+[.,]\d+", number):
        return num2words(float(number.replace(",", ".")), lang=language)
    parts = re.findall(r"\d", number) if number[0] == "0" or len(number) > 12 else re.findall(r"\d+", number)
    return " ".join(num2words(int(part), lang=language) for part in parts)


def _words(number: int, kind: str = "cardinal") -> str:
    return num2words(number, to=kind).replace(",", "").replace("-", " ")


def _digits(digits: str) -> str:
    return " ".join(_words(int(digit)) for digit in digits if digit.isdigit())


def _amount(number: str) -> str:
    whole, _, fraction = number.replace(",", "").partition(".")
    said = _words(int(whole)) if len(whole) < 16 else _digits(whole)
    return f"{said} point {_digits(fraction)}" if fraction else said


def _number(number: str) -> str:
    if (
        number.isdigit()
        and (number[0] == "0" or len(number) > 4)
        and not re.fullmatch(r"[1-9]\d*000", number)
    ):
        return _digits(number)
    if number.isdigit() and 1100 <= int(number) < 2100:
        return _words(int(number), "year")
    return _amount(number)


def _money(sign: str, number: str, scale: str | None) -> str:
    unit, cent, cents = _CURRENCIES[sign]
    whole, _, fraction = number.partition(".")
    if scale or len(fraction) not in (0, 2):
        return f"{_amount(number)} {scale or ''} {unit}s"
    small = int(fraction or 0)
    parts = [f"{_amount(whole)} {unit}{'s' * (whole != '1')}"] if whole != "0" or not small else []
    return " and ".join(parts + [f"{_words(small)} {cent if small == 1 else cents}"] * bool(small))


def _time(hours: str, minutes: str) -> str:
    past = "" if minutes == "00" else "oh " * (minutes[0] == "0") + _words(int(minutes))
    return f"{_words(int(hours))} {past}"


def _fraction(above: str, below: str) -> str:
    if not int(above) < int(below) <= 10:
        return f"{_number(above)} {_number(below)}"
    part = {"2": "half", "4": "quarter"}.get(below) or _words(int(below), "ordinal")
    return f"{_words(int(above))} {part}{'s' * (above != '1')}"


_ENGLISH = [
    (rf"([$€£])({_NUMBER})(?: ({'|'.join(SCALES)}))?", _money),
    (r"\b(\d{1,2})[:.]?([0-5]\d)(?= ?[AP]M)", _time),
    (r"\b(\d{1,2}):(\d\d)(?!\d)", _time),
    (r"(?<![\d,.])([1-9]|1[0-2])\.([0-5][05])(?![\d%])", _time),  # How Whisper writes most times.
    (r"\b(\d+(?:-\d+){2,}|\d{3}-\d{4})\b", _digits),
    (r"\b(\d{1,2})/([1-9]\d?)\b", _fraction),
    (r"\b(\d{1,12})(?:st|nd|rd|th)\b", lambda number: _words(int(number), "ordinal")),
    (r"\b(\d{1,3}0)'?s\b", lambda number: re.sub("y$", "ie", _number(number)) + "s"),
    (rf"({_NUMBER})", _number),
]


def _chinese(text: str) -> str:
    def digits(number: str) -> str:
        return "".join(_HAN[int(digit)] for digit in number)

    def amount(number: str) -> str:
        whole, _, fraction = number.replace(",", "").partition(".")
        said = digits(whole) if whole[0] == "0" or len(whole) > 9 else _han(int(whole))
        return re.sub("^一十", "十", said) + (f"点{digits(fraction)}" if fraction else "")

    text = re.sub(r"(\d{4}) ?(?=年)", lambda match: digits(match[1]), text)
    text = re.sub(rf"({_NUMBER})([%％])?", lambda match: "百分之" * bool(match[2]) + amount(match[1]), text)
    return text.strip()


def _han(number: int) -> str:
    for size, name in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= size:
            high, low = divmod(number, size)
            return _han(high) + name + ("零" * (low < size // 10) + _han(low) if low else "")
    return _HAN[number]
