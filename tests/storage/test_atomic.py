import os

import pytest

from turnscribe.storage.atomic import SaveError, write_atomically, write_together


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")
def test_follows_a_link_and_keeps_the_mode(desk):
    (desk / "real").write_text("old")
    (desk / "real").chmod(0o640)
    (desk / "link").symlink_to("real")
    write_atomically(desk / "link", b"new")
    assert (desk / "link").is_symlink()
    assert (desk / "real").read_text() == "new"
    assert (desk / "real").stat().st_mode & 0o777 == 0o640
    assert desk.files() == ["link", "real"]


def test_refuses_a_read_only_file(desk):
    (desk / "a").write_text("old")
    (desk / "a").chmod(0o444)
    with pytest.raises(SaveError, match="file is read-only"):
        write_atomically(desk / "a", b"new")
    assert (desk / "a").read_text() == "old"


def test_no_room_for_one_file_changes_none(desk, size_limit):
    (desk / "a").write_text("old")
    with size_limit(100), pytest.raises(SaveError, match="disk"):
        write_together({desk / "a": b"new", desk / "b": b"x" * 200})
    assert (desk / "a").read_text() == "old"
    assert desk.files() == ["a"]
