"""No XML reader follows an entity or a DTD to a file or a server."""

import select
import socket
from contextlib import suppress

import pytest

from turnscribe.formats import registry
from turnscribe.formats.base import FormatError, Source
from turnscribe.formats.kwlist import read_keywords

BODIES = {
    "trs": '<Trans><Turn startTime="0" endTime="1">&x;</Turn></Trans>',
    "nxt": '<n:root xmlns:n="http://nite.sourceforge.net/" n:id="M.A.words">'
    '<w starttime="0" endtime="1">&x;</w></n:root>',
    "kwlist": '<kwlist><kw kwid="K"><kwtext>&x;</kwtext></kw></kwlist>',
    "kwslist": '<kwslist><detected_kwlist kwid="&x;"><kw tbeg="0" dur="1" score="1" decision="NO"/>'
    "</detected_kwlist></kwslist>",
}
DOCTYPES = [
    '[<!ENTITY x SYSTEM "{place}/secret.txt">]',
    '[<!ENTITY % p SYSTEM "{place}/secret.dtd"> %p;]',
    'SYSTEM "{place}/secret.dtd"',
]
pytestmark = pytest.mark.parametrize("name", BODIES)


def read(name, doctype):
    data = f"<!DOCTYPE any {doctype}>{BODIES[name]}".encode()
    if name == "kwlist":
        return read_keywords(Source(data))["K"]
    return registry.named(name).read(data).segments[0].text


def test_an_entity_inside_the_file_is_text(name):
    assert read(name, '[<!ENTITY x "hello">]') == "hello"


@pytest.mark.parametrize("doctype", DOCTYPES)
def test_no_file_is_read(name, doctype, tmp_path):
    (tmp_path / "secret.txt").write_text("swordfish")
    (tmp_path / "secret.dtd").write_text('<!ENTITY x "swordfish">')
    try:
        result = read(name, doctype.format(place=tmp_path.as_uri()))
    except FormatError as error:
        result = str(error)
    assert "swordfish" not in result


@pytest.mark.parametrize("doctype", DOCTYPES)
def test_no_connection_is_made(name, doctype):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with suppress(FormatError):
            read(name, doctype.format(place=f"http://127.0.0.1:{listener.getsockname()[1]}"))
        assert not select.select([listener], [], [], 0)[0]
        with socket.create_connection(listener.getsockname()):
            assert select.select([listener], [], [], 5)[0], "the listener would have noticed"


def test_entities_cannot_multiply(name):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    with pytest.raises(FormatError):
        read(name, f'[<!ENTITY e0 "ha">{nested}<!ENTITY x "&e7;">]')
