from support.driver import said

from turnscribe.core.transcript import Transcript
from turnscribe.formats.registry import for_output


def neighbour(path, text):
    path.write_bytes(for_output(path).write(Transcript([said(1, 2, text=text)])))
    return path


def test_names_are_unified_here_with_undo_and_saved_in_the_folder(meeting, tmp_path):
    other, imported = (
        neighbour(tmp_path / "other.tdf", "ask Jhon"),
        neighbour(tmp_path / "old.eaf", "ask ^Jon"),
    )
    app = meeting(said(1, 2, text="^John met ^Joan and ^John"), said(3, 4, text="it is ^Jon's"))

    def tick(_):
        # John, then Jhon, Joan and Jon.
        app.press("Down", "Space", "Down", "Down", "Space", "Return")

    app.command("names and acronyms", app.typing("^John"), tick)
    app.settle()
    assert app.texts == ["^John met ^Joan and ^John", "it is ^John's"]
    assert "ask ^John" in other.read_text("utf-8") and "^Jon" in imported.read_text("utf-8")
    assert "1 changed here, and 1 in 1" in app.banners and "old.eaf: not changed" in app.banners
    app.press("Ctrl+Z")
    assert app.texts[1] == "it is ^Jon's"


def test_each_place_of_a_name_is_heard_and_can_be_respelt(meeting):
    app = meeting(said(1, 2, text="^John"), said(3, 4, text="nobody"), said(5, 6, "B", "ask ^Jon"))
    app.command("names and acronyms", lambda _: app.press("Alt+H"))
    assert app.editor.transport.playing and app.view.current.text == "^John"
    app.press("Return", "1")
    assert app.texts == ["^John", "nobody", "ask ^John"]
