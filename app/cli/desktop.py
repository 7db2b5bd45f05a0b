"""`turnscribe desktop`: the entry in the applications menu."""

from argparse import ArgumentParser, Namespace

from ...storage import desktop_entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take the entry, icon and file type away")


def run(args: Namespace) -> int:
    if args.remove:
        print("Removed the desktop entry." if desktop_entry.remove() else "There is no desktop entry.")
    else:
        print(f"Wrote {desktop_entry.install()}")
    return 0
