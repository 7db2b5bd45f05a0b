"""Runs each page's commands and Python, in order, among files made from the demo."""

import glob
import shlex
import shutil
from contextlib import chdir

import pytest
from support.manual import PAGES, blocks, commands, name_of
from support.manual_files import make_files
from support.voice_models import give_models

from turnscribe.app.cli.main import main
from turnscribe.storage.session import load_session

# These are parsed by the real parser, and stopped at the function that would do the work.
NOT_RUN = {
    "turnscribe draft meeting.scribe -o drafted.scribe": "turnscribe.app.cli.draft.run",  # a large model
    "turnscribe batch sad /corpus -o /results --scheduler tcp://HEAD:8786": "turnscribe.app.cli.batch.Batch",
}
# Their examples have something to report, and so exit with 1.
FINDINGS = (
    "turnscribe check corpus/ --profile webtrans",
    "turnscribe compare first.tdf second.eaf\n",
    "turnscribe inspect",
    "turnscribe keywords clean",
)
NEED_MODELS = {"batch.md", "crosstalk.md", "material.md", "speakers.md", "speech-detection.md"}


class Parsed(Exception):
    pass


def stop(*_):
    raise Parsed


def open_without_a_display(paths):
    """In the editor's place."""
    transcript, recording = load_session(paths)
    recording.close()
    return 0 if transcript.channels else 2


def examples(page):
    if page.name == "commands.md":  # It has patterns, which are made from the parsers.
        return []
    found = []
    for language, block in blocks(page):
        found += [(language, block)] if language == "python" else [("sh", line) for line in commands(block)]
    return found


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("TURNSCRIBE_HOME", str(tmp_path_factory.mktemp("maker")))
        make_files()
    return folder


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name_of)
def test_the_examples_run(page, files, tmp_path, monkeypatch, request, capsys):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "desktop"))
    monkeypatch.setattr("turnscribe.app.cli.main._open", open_without_a_display)
    if page.name in NEED_MODELS:
        give_models(request)
    if page.name == "word-times.md":
        pytest.importorskip("pocketsphinx", reason="word times need the drafts extra")
    for language, example in examples(page):
        if language == "python":
            exec(compile(example, name_of(page), "exec"), {})
            continue
        typed = shlex.split(example, comments=True)[1:]
        words = [name for word in typed for name in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
        if example in NOT_RUN:
            with monkeypatch.context() as patch, pytest.raises(Parsed):
                patch.setattr(NOT_RUN[example], stop)
                main(words)
        else:
            status, printed = main(words), capsys.readouterr()
            wanted = 1 if f"{example}\n".startswith(FINDINGS) else 0
            assert status == wanted, f"{example}\n{printed.err}{printed.out[:500]}"


def test_the_exceptions_are_still_in_the_manual():
    assert set(NOT_RUN) <= {example for page in PAGES for _, example in examples(page)}
