import os

import pytest

from turnscribe.storage.folders import cache_folder, config_folder, state_folder
from turnscribe.storage.settings import Settings


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_folders_are_private(user_folder):
    for folder in (cache_folder(), config_folder(), state_folder()):
        assert folder.parent == user_folder
        assert folder.stat().st_mode & 0o777 == 0o700


def test_the_same_files_are_remembered_once(desk):
    settings = Settings(text_size=15)
    for names in ("ab", "c", "ba"):
        settings.remember(desk / name for name in names)
    settings.save()
    assert Settings.load() == settings
    assert settings.recent == [[str(desk / "b"), str(desk / "a")], [str(desk / "c")]]


@pytest.mark.parametrize("content", [b'{"text_size": 1', b'{"text_size": "big"}', b"\xff\xfe\x00"])
def test_a_damaged_file_is_set_aside(content):
    (config_folder() / "settings.json").write_bytes(content)
    assert Settings.load() == Settings()
    assert (config_folder() / "settings.damaged.json").read_bytes() == content


def test_a_full_disk_keeps_the_old_settings(size_limit):
    Settings(theme="dark").save()
    with size_limit(0):
        Settings(theme="light").save()
    assert Settings.load().theme == "dark"
