"""Guesses how an English word that is not in the dictionary sounds. Rough is enough to find its edges."""

import re
import unicodedata

_SPELLINGS = (
    "tion:SH AH N,sion:ZH AH N,ough:OW,eigh:EY,igh:AY,tch:CH,sch:S K,ing:IH NG,ch:CH,sh:SH,th:TH,ph:F,wh:W,"
    "ck:K,ng:NG,qu:K W,kn:N,wr:R,gh:G,ee:IY,ea:IY,ie:IY,oo:UW,ou:AW,ow:OW,oa:OW,oi:OY,oy:OY,ai:EY,ay:EY,"
    "ei:EY,ey:IY,au:AO,aw:AO,ew:UW,ar:AA R,er:ER,ir:ER,ur:ER,or:AO R,ce:S EH,ci:S IH,ah:AA,eh:EH,oh:OW,uh:AH,"
    "a:AE,b:B,c:K,d:D,e:EH,f:F,g:G,h:HH,i:IH,j:JH,k:K,l:L,m:M,n:N,o:AA,p:P,q:K,r:R,s:S,t:T,u:AH,v:V,w:W,"
    "x:K S,y:IY,z:Z"
)
_SOUNDS = dict[str, str](re.findall("([a-z]+):([A-Z ]+)", _SPELLINGS))
_SPELLING = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"


def pieces(word: str) -> list[str]:
    """Runs of plain letters, with numbers spelt out. There are none in a word of another script."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))
    runs = re.findall(r"[a-z][a-z']*|[0-9]+", plain)
    return [piece for run in runs for piece in (_number(run) if run.isdigit() else [run])]


def _number(digits: str) -> list[str]:
    small = _SMALL.split()
    if len(digits) > 2 or digits[0] == "0":
        return [small[int(digit)] for digit in digits]
    tens, units = divmod(int(digits), 10)
    return [small[int(digits)]] if tens < 2 else [_TENS.split()[tens - 2], *[small[units]] * bool(units)]


def guess(letters: str) -> str:
    """ARPAbet phones for one of `pieces`."""
    letters = re.sub(r"([^aeiou])\1+", r"\1", letters)
    letters = re.sub(r"(?<=[aeiou][^aeiou])e$", "", letters)
    return " ".join(_SOUNDS[spelling] for spelling in _SPELLING.findall(letters))
