from support.driver import said

from turnscribe.core.model import Word


def selected(app):
    start, end = sorted(app.space.text.selection())
    return app.space.text.text[start:end]


def offered(app):
    answers = app.space.queue.answers
    return {
        answers.topLevelItem(n).text(1): answers.topLevelItem(n).text(0)
        for n in range(answers.topLevelItemCount())
    }


def run(app, command):
    app.command(command)
    app.settle()


def test_the_spelling_queue_takes_a_suggestion_learns_and_corrects_everywhere(meeting, tmp_path):
    app = meeting(
        said(1, 2, text="we recieve kaldi"), said(3, 4, text="Teh kaldi"), said(5, 6, text="teh end teh")
    )
    run(app, "check the spelling")
    assert selected(app) == "recieve" and offered(app)["1"] == "receive"
    app.press("1")
    assert selected(app) == "kaldi"
    app.press("8")
    assert (tmp_path / "wordlist.txt").read_text() == "kaldi\n" and selected(app) == "Teh"
    app.answer(lambda: app.press("9"), lambda _: (app.press("Ctrl+A"), app.type("The"), app.press("Return")))
    assert app.texts == ["we receive kaldi", "The kaldi", "the end the"] and app.editor.listening.task is None
    app.press("Ctrl+Z")
    assert app.texts == ["we receive kaldi", "Teh kaldi", "teh end teh"]


def test_undoing_a_correction_everywhere_reopens_all_its_places(meeting):
    app = meeting(said(1, 2, text="teh teh"), said(3, 4, text="recieve"))
    run(app, "check the spelling")
    app.answer(lambda: app.press("9"), lambda _: app.press("Return"))
    assert app.texts[0] == "the the" and selected(app) == "recieve"
    app.press("Ctrl+Z")
    assert app.editor.listening.queue.answered == 0 and selected(app) == "teh"


def test_the_word_just_typed_is_corrected_and_typing_goes_on(meeting):
    app = meeting(said(1, 2))
    app.type("teh adress ")
    app.settle()
    app.answer(lambda: app.press("Ctrl+;"), app.typing("address"))
    app.type("is")
    assert app.texts == ["teh address is"]


def test_contractions_expand_at_once_or_by_choice(meeting):
    words = (Word("Don't", 1_000_000, 1_500_000), Word("go", 1_500_000, 2_000_000))
    texts = ["Don't go", "it's Bob's and we're glad it's gone", "he'd left"]
    app = meeting(
        said(1, 2, text=texts[0], words=words), said(3, 4, text=texts[1]), said(5, 6, text=texts[2])
    )
    run(app, "expand contractions")
    assert app.texts == ["Do not go", "it's Bob's and we are glad it's gone", "he'd left"]
    assert [word.text for word in app.transcript.segments[0].words] == ["Do", "not", "go"]
    app.press("1", "2")
    assert selected(app) == "he'd" and offered(app)["2"] == "he had"
    app.press("Return")
    assert app.texts == ["Do not go", "it is Bob's and we are glad it has gone", "he'd left"]
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.texts == texts


def test_the_digits_follow_a_click_on_another_segment(meeting):
    app = meeting(said(1, 2, text="it's"), said(5, 6, text="he'd"))
    run(app, "expand contractions")
    app.space.transcript.clicked.emit(app.transcript.segments[1], False)
    app.press("Alt+1")
    assert app.texts == ["it's", "he would"]


def test_a_profile_that_keeps_contractions_asks_first(meeting):
    app = meeting(said(1, 2, text="don't"))
    app.command("choose the profile", app.typing("webtrans"))
    for button, text in (("Cancel", "don't"), ("anyway", "do not")):
        app.command("expand contractions", app.clicking(button))
        app.settle()
        assert app.texts == [text]
