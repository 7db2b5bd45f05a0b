"""`turnscribe team ACTION`: what the window's Team menu does."""

import getpass
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.scoring.report_text import aligned, as_text
from ...core.text import clean
from ...storage.assignments import Desk, GiveBack, Ticket
from ...storage.atomic import write_atomically
from ...storage.opening import open_document
from ...storage.release import check_target, write_release
from ...storage.release_names import DEFAULT_TEMPLATE, Naming
from ...storage.release_plan import Plan
from ...storage.settings import Settings
from ...team import delivery, errands, planning, rows, supervising
from ...team.address import parse_address
from ...team.errors import LoginRefused, Unreachable
from ...team.report import team_report
from ...team.report_html import as_html
from ...team.team import Team
from ...team.values import Person, Recording
from ...team.working_copies import finished_kit, finished_transcript
from .files import check_output, meter


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def action(name: str, act: Callable[[Namespace], int | None], summary: str) -> Callable[..., object]:
        own = actions.add_parser(name, help=summary, description=summary)
        own.set_defaults(act=act)
        if act is _join:
            own.add_argument("team", metavar="ADDRESS", help="a file, or postgresql://LOGIN@HOST/DATABASE")
        else:
            own.add_argument("--team", metavar="ADDRESS", help="by default the team last joined")
        own.add_argument("--as", dest="me", metavar="NAME", help="who you are, in a team's file")
        return own.add_argument

    action("create", _join, "set up a team, with you as its supervisor")
    action("join", _join, "use a team from now on")
    add = action("person", _person, "add a person, or change their languages")
    add("name", help="on PostgreSQL, their login")
    add("languages", nargs="*", metavar="LANGUAGE", help="those that they work in")
    add("--supervisor", action="store_true", help="they may manage the team and read everything")
    add = action("recordings", _recordings, "add audio files, or tables that list them")
    add(
        "files", type=Path, nargs="+", metavar="FILE", help="audio, or a CSV or TSV with a column called file"
    )
    add("--language", default="", help="decides who is given them")
    add("--data-set", default="", help="a name that pipelines, kits and reports group them by")
    add("--genre", default="", help="telephone or broadcast")
    add("--sides", action="store_true", help="NAME.a.wav and NAME.b.wav are one recording")
    add = action("pipeline", _pipeline, "send recordings down a pipeline")
    add("kind", choices=["passes", "blind"], help="one transcript with reviews, or two and an adjudication")
    add("--profile", default="ctr", help="the conventions, by default %(default)s")
    add("--data-set", action="append", default=[], help="by default, all recordings in no pipeline")
    add = action("kits", _kits, "deal clips into kits for auditors")
    add("questionnaire", help="a name, such as mls-language, or a file")
    add("--data-set", action="append", default=[], help="by default, all recordings in no pipeline")
    add(
        "--cluster",
        type=planning.listed,
        action="append",
        default=[],
        metavar="LANGUAGE,LANGUAGE",
        help="languages that are easily confused; may be repeated",
    )
    add("--size", type=int, default=100, help="clips in a kit, by default %(default)s")
    add("--seed", type=int, default=0, help="the same seed gives the same deal")
    action("tasks", _tasks, "list every task")
    action("reopen", _take_back, "offer a task again")("task", type=int, help="its number in team tasks")
    action("withdraw", _take_back, "offer a task no more")("task", type=int, help="its number in team tasks")
    action("next", _next, "take the next assignment, and print the path of its working copy")
    action("hand-in", _hand_in, "hand in the assignment")("--force", action="store_true", help="as it is")
    action("skip", _give_back, "leave the assignment to someone else")(
        "note", nargs="?", default="", help="why"
    )
    action("problem", _give_back, "hold the assignment back for a supervisor")("note", help="what is wrong")
    action("send", _send, "send what has been waiting for the database")
    add = action("report", _report, "show progress, real-time rates and consistency")
    add("--json", action="store_true", help="print the report as JSON")
    add("--html", type=Path, metavar="FILE", help="also write it as a page with plots")
    add("--force", action="store_true", help="replace that file")
    export = action("export", _export, "write the finished transcripts and the audits' tables")
    release = action("release", _release, "release the finished transcripts with their audio")
    release("--template", default=DEFAULT_TEMPLATE, help="for file names, by default %(default)s")
    release("--metadata", type=Path, metavar="TABLE", help="a column for each placeholder")
    for add in (export, release):
        add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to make")
        add("--force", action="store_true", help="replace the output if it exists")


def run(args: Namespace) -> int:
    settings = Settings.load()
    if not (address := args.team or settings.team):
        raise TurnscribeError("there is no team yet; use team create, team join or --team")
    args.team, args.address, args.opened = address, parse_address(address), None
    args.me = args.me or (settings.team_name if args.address.text == settings.team else None)
    return args.act(args) or 0


def _open(args: Namespace) -> Team:
    connect = Team.create if args.action == "create" else Team.open
    try:
        args.opened = args.opened or connect(args.team, args.me)
    except LoginRefused:
        if not sys.stdin.isatty():
            raise
        args.opened = connect(args.team, args.me, getpass.getpass(f"Password for {args.address.text}: "))
    return args.opened


def _tell(*sentences: str) -> None:
    for sentence in sentences:
        print(clean(sentence), file=sys.stderr)


def _join(args: Namespace) -> None:
    team, settings = _open(args), Settings.load()
    settings.team, settings.team_name = team.address, team.me.name
    settings.save()
    _tell(f"You are {team.me.name} in {team.address}.")


def _person(args: Namespace) -> None:
    team = _open(args)
    supervisor = args.supervisor or args.name == team.me.name
    supervising.add_person(team, Person(args.name, planning.listed(",".join(args.languages)), supervisor))


def _recordings(args: Namespace) -> None:
    team, usual = _open(args), Recording("", (), args.language, args.data_set, args.genre)
    with meter("reading") as progress:
        news = planning.add_files(team, args.files, usual, args.sides, progress)
    _tell(news)


def _pipeline(args: Namespace) -> None:
    _tell(planning.start_pipeline(_open(args), args.kind == "blind", args.profile, args.data_set))


def _kits(args: Namespace) -> None:
    if args.size < 1:
        raise TurnscribeError("--size must be at least 1")
    _tell(
        planning.deal_kits(_open(args), args.questionnaire, args.data_set, args.cluster, args.size, args.seed)
    )


def _tasks(args: Namespace) -> None:
    table = [[str(t.id), t.recording, t.stage, t.state, t.person, t.note] for t in rows.tasks(_open(args))]
    print(aligned([["Id", "Recording", "Task", "State", "Person", "Note"], *table]))


def _take_back(args: Namespace) -> None:
    (supervising.release if args.action == "reopen" else supervising.withdraw)(_open(args), args.task)


def _desk(args: Namespace) -> Desk:
    """Without asking the database, if that can be helped: it may be away."""
    return Desk(args.address.text, args.me or _open(args).me.name)


def _in_hand(desk: Desk) -> Ticket:
    if ticket := desk.in_hand:
        return ticket
    raise TurnscribeError("you have no assignment; use team next")


def _next(args: Namespace) -> int:
    desk, troubles = _desk(args), []
    ticket = errands.take_next(lambda: _open(args), desk, troubles)
    _tell(
        *troubles,
        f"You have {ticket.title}."
        if ticket
        else "There is nothing for you in your languages at the moment.",
    )
    if ticket and not ticket.questionnaire:
        print(desk.working_copy(ticket))
    return int(ticket is None)


def _hand_in(args: Namespace) -> int:
    ticket = _in_hand(desk := _desk(args))
    if ticket.questionnaire:
        work = finished_kit(desk, ticket)
    else:
        with closing(open_document([desk.working_copy(ticket)])) as document:
            if document.read_only:
                raise TurnscribeError(f"{document.title} is open in the editor; hand it in there")
            work = finished_transcript(ticket, document.transcript.items())
    if work.edited:
        raise TurnscribeError("the transcript differs from the decisions; hand in from the editor, to choose")
    if work.doubts and not args.force:
        _tell(*work.doubts, "Add --force to hand it in as it is.")
        return 1
    desk.post(work.letter)
    return _send(args)


def _give_back(args: Namespace) -> int:
    ticket = _in_hand(desk := _desk(args))
    desk.post(GiveBack(ticket.id, args.action == "problem", args.note))
    return _send(args)


def _send(args: Namespace) -> int:
    try:
        troubles = errands.send(_open(args), _desk(args))
    except Unreachable as error:
        troubles = [str(error), "Your work waits on this computer. It goes with team send or team next."]
    _tell(*troubles)
    return int(bool(troubles))


def _report(args: Namespace) -> None:
    if args.html:
        check_output(args.html, args, [args.address.text])
    team = _open(args)
    with meter("comparing") as progress:
        report = team_report(team, progress)
    if args.html:
        write_atomically(args.html, as_html(report).encode())
    print(json.dumps(report.totals | report.breakdowns) if args.json else as_text(report))


def _export(args: Namespace) -> None:
    check_output(args.output, args)
    _tell(delivery.export_work(_open(args), args.output))


def _release(args: Namespace) -> int:
    check_target(args.output, args.force)
    plan = delivery.plan_release(_open(args), Plan(Naming(args.template, {}, args.metadata)))
    if plan.errors:
        _tell(*plan.errors, "Nothing was released. Use team export, correct those files, and release them.")
        return 1
    with meter("writing") as progress:
        sentences = write_release(plan, args.output, args.force, progress)
    _tell(*sentences)
    return 0
