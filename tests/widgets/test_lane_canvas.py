import random

import pytest
from PyQt6.QtCore import QPoint, QRect
from PyQt6.QtGui import QImage
from support.driver import said

COMMANDS = """next_segment previous_segment select_next split merge_next delete undo redo start_earlier
    end_later cursor_far_right select_far_right create_segment reassign_2 pick_speaker_3 one_speaker
    mark_speaker_noise select_all zoom_in zoom_out solo_channel hear_uncertain enter leave_queue start_here"""


@pytest.mark.parametrize("seed", [1, 2])
def test_repainting_parts_gives_the_same_picture_as_painting_it_all(meeting, seed):
    app = meeting(*(said(n, n + 1.5, "ABC"[n % 3], "so ((we)) move") for n in range(25)))
    canvas, window, chance = app.space.lanes.canvas, app.window, random.Random(seed)
    app.editor.settings.autoplay = False
    for step in range(120):
        name = chance.choice(COMMANDS.split())
        window.run(name)
        app.settle()
        app.editor.transport.stop()
        app.settle()
        place = QRect(canvas.mapTo(window, QPoint()), canvas.size())
        shown = window.screen().grabWindow(window.winId()).copy(place)
        pictures = [
            picture.toImage().convertToFormat(QImage.Format.Format_RGB32)
            for picture in (shown, canvas.grab())
        ]
        assert pictures[0] == pictures[1], (step, name)
