import pytest

from turnscribe.formats.errors import FormatError
from turnscribe.formats.shared.xml import attributes, escape, holdable, parse_xml, root_tag
from turnscribe.formats.source import Source


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("<?xml version='1.0'?>\n<!-- <b> -->\n<!DOCTYPE a [<!ENTITY e 'x'>]>\n<a/>", "a"),
        ('<!DOCTYPE Trans SYSTEM "trans-14.dtd"><Trans/>', "Trans"),
        ("<nite:root/>", "root"),
        ("0.0 1.0 <laugh>", ""),
    ],
)
def test_the_root_is_found_behind_the_prolog(text, tag):
    assert root_tag(Source(text.encode())) == tag


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("KOI8-R", "koi8-r", "привет"),
        ("ISO-8859-1", "utf-8", "un café"),
        ("UTF-8", "utf-16", "un café"),
        ("UTF-16", "utf-8", "un café"),
    ],
)
def test_text_is_read_in_the_encoding_it_was_saved_in(declared, saved, text):
    data = f'<?xml version="1.0" encoding="{declared}"?><a>{text}</a>'.encode(saved)
    assert parse_xml(Source(data)).text == text


def test_damage_is_reported_with_its_line():
    with pytest.raises(FormatError, match="line 4: the XML is damaged"):
        parse_xml(Source(b'\n<?xml version="1.0"?>\n<a>\nAT&T</a>'))


def test_only_internal_entities_are_resolved(tmp_path):
    assert parse_xml(Source(b'<!DOCTYPE a [<!ENTITY e "x">]><a>p&e;q</a>')).text == "pxq"
    (text := tmp_path / "other.txt").write_text("private")
    (dtd := tmp_path / "other.dtd").write_text('<!ENTITY e "private">')
    for doctype in (f'[<!ENTITY e SYSTEM "{text.as_uri()}">]', f'SYSTEM "{dtd.as_uri()}"'):
        with pytest.raises(FormatError):
            parse_xml(Source(f"<!DOCTYPE a {doctype}><a>&e;</a>".encode()))


def test_a_missing_attribute_keeps_its_place():
    assert attributes(parse_xml(Source(b'<a><b n="1"/><b/><b n="3"/></a>')), "b", "n") == ["1", "", "3"]


def test_any_text_can_be_written():
    text = 'a\t"b"\r\n<c> & \x07d\ud800'
    root = parse_xml(Source(f'<a n="{escape(text)}">{escape(text)}</a>'.encode()))
    assert root.text == root.get("n") == holdable(text) == 'a\t"b"\r\n<c> &  d '
