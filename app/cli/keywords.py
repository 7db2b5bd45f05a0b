"""`turnscribe keywords propose` and `turnscribe keywords clean`."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.keyword_text import clean_up
from ...formats.kwlist import read_keywords
from ...storage import keyword_lists
from ...storage.exchange import read_transcript, source_at
from ...storage.folder_edits import Folder
from ...storage.new_folder import check_new
from ...storage.outgoing import ProfilesAtHand
from ..engines import EngineProcess
from .files import add_output_options, add_profile_option, meter, output_format, tell, write_transcript

_LIMITS = {
    "count": (int, "the most keywords (default 100)"),
    "rate": (float, "hits per minute of speech, of all keywords together (default 1)"),
    "syllables": (int, "the fewest syllables (default 3)"),
    "hits": (int, "the fewest hits of a keyword (default 2)"),
    "words": (int, "the most words in a phrase (default 3)"),
}


def add_arguments(parser: ArgumentParser) -> None:
    tasks = parser.add_subparsers(dest="task", required=True, metavar="TASK")
    propose = tasks.add_parser("propose", help="list candidates, and write them with their reference hits")
    add = propose.add_argument
    add("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER", help="transcripts, or folders to search")
    add("-o", "--output", type=Path, metavar="DIR", help="a new or empty folder for kwlist, ECF and hits")
    for name, (kind, about) in _LIMITS.items():
        add(f"--{name}", type=kind, metavar="N", help=about)
    add("--kwlist", type=Path, metavar="FILE", help="take these keywords, in place of new candidates")
    add("--language", default="unknown", metavar="NAME", help="as the files name it")
    add_profile_option(propose)
    add("--json", action="store_true", help="print the result as JSON")

    clean = tasks.add_parser("clean", help="strip Arabic diacritics, and respell from a word list")
    add = clean.add_argument
    add("source", type=Path, metavar="IN", help="a transcript")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a transcript to write")
    add("--to", metavar="NAME", help="the format to write, whatever the suffix")
    add("--word-list", type=Path, metavar="FILE", help="on each row a form, then its spelling")
    add("--keep-diacritics", action="store_true", help="only respell")
    add_profile_option(clean)
    add_output_options(clean)


def run(args: Namespace) -> int:
    return _propose(args) if args.task == "propose" else _clean(args)


def _propose(args: Namespace) -> int:
    if args.output:
        check_new(args.output)
    settings = {name: value for name in _LIMITS if (value := getattr(args, name)) is not None}
    if args.kwlist and settings:
        raise TurnscribeError(f"--{next(iter(settings))} is for new candidates, and --kwlist gives none")
    with meter("choosing keywords") as progress:
        corpus = keyword_lists.gathered(keyword_lists.read_folder(Folder(args.paths), progress), args.profile)
        if args.kwlist:
            rows, news = [{"text": text} for text in read_keywords(source_at(args.kwlist)).values()], []
        else:
            with EngineProcess("keywords") as engine:
                result = engine.run(corpus.transcript.items(), corpus.profile, settings, progress)
            rows, news = result.data["keywords"], [result.report]
    hits = keyword_lists.hits_of(corpus, (row["text"] for row in rows))
    if args.output:
        keyword_lists.write_keywords(args.output, corpus, hits, args.language)
    tell(args.output or args.paths[0], [" ".join([*news, f"Hits: {sum(map(len, hits.values())):,}."])])
    if args.json:
        print(json.dumps([row | {"hits": len(hits[row["text"]])} for row in rows]))
    else:
        for text, own in hits.items():
            print(f"{len(own):>6}  {text}")
    return 0


def _clean(args: Namespace) -> int:
    target = output_format(args)
    words = keyword_lists.load_word_list(args.word_list) if args.word_list else None
    whole = read_transcript(args.source)[1]
    profiles = ProfilesAtHand(whole, args.source.parent, args.profile)
    # First, because a respelt name would no longer be recognised where a comment repeats it.
    transcript = profiles.redact(whole).transcript
    cleaned = clean_up(profiles.profile, transcript.segments, words, not args.keep_diacritics)
    transcript.apply(cleaned.edit)
    write_transcript(transcript, args.output, target, args.source.parent, args.profile)
    left = Counter(place.token.text for place in cleaned.open).most_common()
    if args.json:
        print(json.dumps({"changed": cleaned.changed, "open": [{"form": f, "count": n} for f, n in left]}))
    else:
        print(f"Words changed: {cleaned.changed:,}. Forms that the list does not settle: {len(left):,}.")
        for form, count in left:
            print(f"{count:>6}  {form}")
    return int(bool(left))
