import random

import pytest
from PyQt6.QtCore import QPoint, QRect
from PyQt6.QtGui import QImage
from support.driver import said

from turnscribe.widgets.timeline.ruler import Ruler

COMMANDS = """next_segment previous_segment select_next split merge_next delete undo redo start_earlier
    end_later cursor_far_right select_far_right create_segment reassign_2 pick_speaker_3 one_speaker
    mark_speaker_noise select_all zoom_in zoom_out solo_channel hear_uncertain enter leave_queue start_here
    typing typing mute_channel louder taller next_channel pick_speaker_4 su_type"""


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_repainting_parts_gives_the_same_picture_as_painting_it_all(meeting, seed):
    app = meeting(*(said(n, n + 1.5, "ABC"[n % 3], "so ((we)) move") for n in range(25)))
    window, chance = app.window, random.Random(seed)
    app.editor.settings.autoplay = False
    app.space.text.setCursorWidth(0)
    for step in range(120):
        name = chance.choice(COMMANDS.split())
        app.type("ab ") if name == "typing" else window.run(name)
        app.settle()
        app.editor.transport.stop()
        app.settle()
        screen = window.screen().grabWindow(window.winId())
        for canvas in (app.space.lanes.canvas, app.space.transcript.canvas, app.space.findChild(Ruler)):
            shown, whole = screen.copy(QRect(canvas.mapTo(window, QPoint()), canvas.size())), canvas.grab()
            pictures = [each.toImage().convertToFormat(QImage.Format.Format_RGB32) for each in (shown, whole)]
            assert pictures[0] == pictures[1], (step, name, canvas.parent())
