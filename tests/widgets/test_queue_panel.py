from support.driver import said


def test_a_queue_s_entries_have_the_panel_s_whole_width(meeting):
    app = meeting(said(1, 2, "A", "((so))"), said(3, 4, "B", "((we))"))
    app.window.run("hear_uncertain")
    app.settle()
    entries = app.space.queue.list
    assert entries.model().rowCount() == 2
    assert entries.columnWidth(0) == entries.viewport().width() == entries.width()
    assert entries.viewport().height() == entries.height()
