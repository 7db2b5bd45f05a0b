import pytest
from support.talk import retimed, talk, without, write

from turnscribe.core.edit import Edit
from turnscribe.core.model import replace


def test_lanes_line_up_with_a_source_that_has_its_own_offset(start_window, tmp_path):
    paths = write(tmp_path, a=talk(), b=retimed(talk(), 3, 150), c=without(talk(), 20, 0.1))
    user = start_window().open(*paths)
    source = user.transcript.channels[0]
    user.editor.do("move", Edit.between([source], [replace(source, offset=5_000_000, skew_ppm=20)]))
    user.command("Line up channels with", lambda dialog: user.press("Return"))
    user.settle()
    timings = [(channel.offset, channel.skew_ppm) for channel in user.transcript.ordered_channels()]
    assert timings == [(5e6, 20), (pytest.approx(8_000_750, abs=100), pytest.approx(170, abs=3)), (0, 0)]
    assert "1 of 2 channels lined up. c failed" in user.banners
    (jump,) = user.view.findings["align"]
    assert jump.channel == 2 and jump.span[0] < 20e6 < jump.span[1]
    assert [bool(plot.line) for plot in user.editor.plots[2] if plot.points] == [True, False]
    user.press("Ctrl+Z")
    assert user.transcript.channels[1].offset == 0
