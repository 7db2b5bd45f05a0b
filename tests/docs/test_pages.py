import re
import runpy

from support.manual import PAGES, ROOT, blocks, name_of, prose

from turnscribe.core.profile import Meaning, Profile, Tag
from turnscribe.storage.profiles import load_profile


def links(page):
    """The file and the heading that each link or picture within the project leads to."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    parts = (target.partition("#") for target in targets if "://" not in target)
    return [((page.parent / file).resolve() if file else page, heading) for file, _, heading in parts]


def headings(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_links_and_pictures_lead_somewhere():
    broken = [
        f"{name_of(page)}: {file.name}#{heading}"
        for page in PAGES
        for file, heading in links(page)
        if not file.exists() or (heading and heading not in headings(file))
    ]
    assert not broken


def test_the_readme_links_every_page():
    assert not set(PAGES[1:]) - {file for file, _ in links(PAGES[0])}


def test_every_picture_is_shown_and_small():
    pictures = set((ROOT / "docs").rglob("*.png"))
    assert pictures == {file for page in PAGES for file, _ in links(page) if file.suffix == ".png"}
    for picture in pictures:
        assert picture.read_bytes().startswith(b"\x89PNG") and picture.stat().st_size < 150_000


def test_menu_paths_name_real_commands():
    from turnscribe.app.actions import declare_all
    from turnscribe.app.commands import COMMANDS

    declare_all()
    paths = {" ▸ ".join([*c.menu.split("/"), c.title.rstrip("…")]) for c in COMMANDS.values()}
    paths |= {command.menu.replace("/", " ▸ ") for command in COMMANDS.values() if "/" in command.menu}
    menus = "|".join({command.menu.partition("/")[0] for command in COMMANDS.values()})
    wrong = []
    for page in PAGES:
        text = " ".join(prose(page).split())
        for found in re.finditer(rf"(?<!▸ )\b({menus}) ▸ [^*|]*", text):
            # Prose runs on after a title, and may shorten a long one.
            said, rest = re.split(r"[….,]", found[0])[0].strip(), text[found.start() :]
            named = (path for path in paths if re.match(rf"{re.escape(path)}(?! ▸|\w)", rest))
            if page.name != "keys.md" and not any(named) and not any(p.startswith(said) for p in paths):
                wrong.append(f"{name_of(page)}: {said}")
    assert not wrong


def test_nothing_is_installed_by_its_bare_name():
    """Turnscribe is on no index, where the name could be anyone's."""
    bare = re.compile(r"""pip install ["']?turnscribe(\[[\w,]+\])?(?![-\[]| @)""")
    assert not [name_of(page) for page in PAGES if bare.search(page.read_text("utf-8"))]


def test_the_command_reference_is_current():
    made = runpy.run_path(str(ROOT / "tools" / "make_command_reference.py"))["command_reference"]()
    current = (ROOT / "docs" / "commands.md").read_text("utf-8") == made
    assert current, "run: python tools/make_command_reference.py"


def test_the_profile_reference_is_whole_and_its_example_loads(tmp_path):
    page = ROOT / "docs" / "profile-files.md"
    names = {*Profile.__struct_fields__, *Tag.__struct_fields__, *map(str, Meaning)}
    assert not names - set(re.findall(r"`([\w ]+)`", prose(page)))
    (tmp_path / "own.toml").write_text(dict(blocks(page))["toml"])
    assert load_profile(str(tmp_path / "own.toml")).tag_for(Meaning.NOISE).alone == ("[laughs]",)
