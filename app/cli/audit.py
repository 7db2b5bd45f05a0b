"""`turnscribe audit FOLDER`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.audit_results import cells
from ...core.errors import TurnscribeError
from ...core.scoring.report_text import aligned
from ...storage.atomic import write_together
from ...storage.audits import FolderAudit, audits_in, result_files
from ...storage.questionnaires import load_questionnaire
from .files import add_output_options, check_output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the clips that were audited")
    parser.add_argument(
        "--questionnaire", metavar="NAME", help="a name or a file; needed if the folder has several audits"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="write each table there as TSV")
    add_output_options(parser)


def run(args: Namespace) -> int:
    if not args.folder.is_dir():
        raise TurnscribeError(f"{args.folder}: no such folder")
    questionnaire = load_questionnaire(args.questionnaire or _only_audit(args.folder), args.folder)
    tables = FolderAudit(args.folder, questionnaire).results()
    if args.output:
        args.output.mkdir(exist_ok=True)
        files = result_files(tables, args.output)
        for path in files:
            check_output(path, args)
        write_together(files)
    if args.json:
        print(json.dumps(tables))
    else:
        print(f"{questionnaire.name}: {len(tables.pop('judgments')):,} judgments")
        for name, rows in tables.items():
            print(f"\n{name.capitalize()}\n{aligned(cells(rows))}")
    return 0


def _only_audit(folder: Path) -> str:
    names = audits_in(folder)
    if not names:
        raise TurnscribeError(f"{folder}: nobody has audited this folder; begin in the window's Audit menu")
    if len(names) > 1:
        raise TurnscribeError(f"{folder} has several audits; add --questionnaire {' or '.join(names)}")
    return names[0]
