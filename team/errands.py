"""Between the database and a person's desk: takes the next assignment, and sends what waits in the outbox."""

from collections.abc import Callable
from pathlib import Path

from ..core import questionnaire
from ..core.errors import TurnscribeError
from ..storage.assignments import Desk, GiveBack, HandIn, Judged, Letter, Ticket
from ..storage.atomic import write_atomically
from ..storage.questionnaires import load_questionnaire
from .errors import LoginRefused, Unreachable
from .team import Team
from .values import Assignment
from .working_copies import first_copy


def send(team: Team, desk: Desk) -> list[str]:
    """Returns sentences on what did not go as meant. A letter that is sent twice counts once."""
    troubles = []
    for path in desk.waiting():
        try:
            if not _deliver(team, desk.letter(path)):
                troubles.append("Your version is kept, but the work had already gone on without it.")
            path.unlink(missing_ok=True)
        except FileNotFoundError:
            pass  # Another window has just sent it.
        except (Unreachable, LoginRefused):
            raise
        except TurnscribeError as error:
            path.replace(kept := path.with_suffix(".refused"))
            troubles.append(f"{error} What you sent is kept in {kept}.")
    return troubles


def _deliver(team: Team, letter: Letter) -> bool:
    match letter:
        case HandIn(assignment, content, seconds):
            return team.hand_in(assignment, content, seconds)
        case GiveBack(assignment, problem, note):
            (team.report_problem if problem else team.skip)(assignment, note)
        case Judged(made):
            team.judge(int(made.clip), made.answers, made.comment, made.seconds)
    return True


def take_next(connect: Callable[[], Team], desk: Desk, troubles: list[str]) -> Ticket | None:
    """While the database is away, the assignment in hand. Adds to `troubles` as `send` does."""
    try:
        troubles += send(team := connect(), desk)
        assignment = team.next_assignment()
    except Unreachable:
        if (held := desk.in_hand) and (held.questionnaire or desk.working_copy(held).exists()):
            return held
        raise
    if assignment is None:
        desk.hold(None)
        return None
    # Held before it is prepared, so that missing audio can be reported as a problem.
    desk.hold(ticket := _ticket(assignment))
    if ticket.questionnaire:
        _match_judgments(desk, ticket, assignment)
    elif not (path := desk.working_copy(ticket)).exists():
        write_atomically(path, first_copy(assignment))
    return ticket


def _ticket(assignment: Assignment) -> Ticket:
    def texts(paths: tuple[Path, ...]) -> tuple[str, ...]:
        return tuple(map(str, paths))

    a, clips = assignment, []
    for clip in a.clips:
        reference = str(clip.reference[0]) if clip.reference else ""
        facts = {"auditor_lang": a.language.title(), "reference": reference}
        clips.append(questionnaire.Clip(str(clip.id), texts(clip.audio), reference, facts))
    return Ticket(
        a.id, a.stage, a.mode, a.language, a.recording, texts(a.audio), a.questionnaire, (*clips,), a.blind
    )


def _match_judgments(desk: Desk, ticket: Ticket, assignment: Assignment) -> None:
    """Brings in those made on another computer, and posts again any that the database lacks."""
    here, questions = desk.judgments(ticket), load_questionnaire(ticket.questionnaire)
    for clip in assignment.clips:
        made = here.get(str(clip.id))
        if clip.answers is not None and (made is None or questions.is_complete(made)):
            seconds = made.seconds if made else 0.0
            made = questionnaire.Judgment(
                str(clip.id), desk.person, clip.answers, clip.comment, seconds=seconds
            )
            desk.keep(ticket, made)
        elif made and questions.is_complete(made):
            desk.post(Judged(made))
