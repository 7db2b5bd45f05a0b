from lxml import html

from turnscribe.core.model import Channel, Kind, Section, Segment
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry


def text(transcript):
    return registry.for_output("out", "text").write(transcript).decode()


def page(transcript):
    return html.fromstring(registry.for_output("out.html").write(transcript))


def test_text_layout():
    segments = [
        Segment(0, SECOND, "Ann Lee", "good\nmorning", comment="quiet"),
        Segment(SECOND, 2 * SECOND, kind=Kind.BACKGROUND_NOISE, text="{door}"),
    ]
    transcript = Transcript(segments, channels=[Channel(0, "talk")], sections=[Section(0, "report", "News")])
    assert text(transcript).splitlines() == [
        *("talk", "====", "", "News (report, from 0:00.000)", "-" * 28),
        "[0:00.000 - 0:01.000] Ann Lee: good morning",
        "    Comment: quiet",
        "[0:01.000 - 0:02.000] (background noise): {door}",
    ]


def test_microphones_are_read_together_and_conversations_apart():
    def order(speakers):
        segments = [Segment(at, at + 1, name, str(at), channel=at % 2) for at, name in enumerate(speakers)]
        lines = text(Transcript(segments, channels=[Channel(0, "one"), Channel(1, "two")])).splitlines()
        return "".join(line[-1] for line in lines if line.startswith("["))

    assert order("ABAB") == "0123"
    assert order("ABCD") == "0213"


def test_users_text_stays_text():
    odd = '</title><script>alert("x")</script><img src=x> &amp;'
    segment = Segment(0, SECOND, odd, odd, comment=odd)
    root = page(Transcript([segment], channels=[Channel(0, odd)], sections=[Section(0, odd, odd)]))
    assert not root.xpath("//script | //img | //*[@src or @href]")
    assert root.body.text_content().count(odd) == 6
    assert root.findtext("head/title") == odd


def test_right_to_left_text_is_marked_up_not_marked():
    arabic = "{laugh} مرحبا %um بكم"
    root = page(Transcript([Segment(0, 1, text=arabic), Segment(1, 2, text="\u202ehello")]))
    first, second = root.iter("p")
    assert (first.get("dir"), first.text_content()) == ("rtl", arabic)
    assert [tag.text for tag in first.iter("bdi")] == ["{laugh}", "%um"]
    assert (second.get("dir"), second.text_content()) == (None, "hello")
