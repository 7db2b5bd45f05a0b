from datetime import UTC, datetime

from turnscribe.storage.opening import add_audio
from turnscribe.storage.versions import RECENT, Version, surplus


def test_the_import_comes_back_after_bad_saves_and_that_can_be_undone(desk):
    document = desk.open(desk.tdf("t.tdf", ("room", 0, 0, 1, "Ann", "the first words")))
    for _ in range(RECENT + 10):
        desk.say(document, "bad")
        document.save()
    document.history.do("Add", add_audio(document.transcript, [desk.audio("late.wav")]))
    versions, before = document.versions(), document.transcript.items()
    assert RECENT < len(versions) <= RECENT + 2
    assert (versions[-1].title, versions[-1].segments, versions[-1].words) == ("Imported t.tdf", 1, 3)
    document.history.do("Restore", versions[-1].restoring(document.transcript))
    assert (desk.texts(document), desk.links(document)) == (["the first words"], [("late.wav", 0, "late")])
    document.history.undo()
    assert document.transcript.items() == before


def test_opening_or_saving_again_adds_no_version(desk):
    desk.saved("one", desk.audio("a.wav"))
    document = desk.open("a.wav")
    document.save()
    assert desk.versions(document) == [["one"]]


def test_a_year_of_saves_thins_to_hours_days_and_months(desk):
    now, file = 1_800_000_000, desk.audio("any.wav")
    ages = range(0, 365 * 86_400, 1800)
    versions = [
        Version(datetime.fromtimestamp(now - age, UTC), "", 0, 0, "saved", "", file=str(file)) for age in ages
    ]
    gone = {version.when for version in surplus(versions, now)}
    kept = [now - version.when.timestamp() for version in versions if version.when not in gone]
    assert kept[:RECENT] == list(ages[:RECENT])
    assert kept[-1] == ages[-1]
    assert 110 < len(kept) < 150
