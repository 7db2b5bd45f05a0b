"""Drafts beside their outputs, and putting one in its place without harming anyone's work."""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_DRAFT = re.compile(r"\.{1,2}batch-[0-9a-f]{12}\.")


def new_draft(output: Path) -> Path:
    """In the same folder, so that relative paths to audio stay right."""
    return output.with_name(f".batch-{secrets.token_hex(6)}.{output.name}")


def digests_of(path: Path) -> dict[str, str]:
    """A file's own is under "". What is not a plain file has a digest that no output has."""
    if path.is_dir() and not path.is_symlink():
        inside = (each for each in path.rglob("*") if each.is_symlink() or not each.is_dir())
        return {each.relative_to(path).as_posix(): _digest(each) for each in inside}
    return {"": _digest(path)} if os.path.lexists(path) else {}


def _digest(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return "other"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def put_in_place(draft: Path, output: Path, doomed: Iterable[str], keep_others: bool) -> None:
    """`doomed` are the files of `output` that may go. With `keep_others`, it is a folder that has more."""
    if keep_others:
        for name in doomed:
            if not (draft / name).exists():
                (output / name).unlink()
        for file in [each for each in draft.rglob("*") if each.is_file()]:
            target = output / file.relative_to(draft)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
        remove(draft)
    elif os.path.lexists(output) and (draft.is_dir() or output.is_dir()):
        old = output.rename(new_draft(output))
        draft.rename(output)
        remove(old)
    else:
        draft.replace(output)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def sweep(folders: Iterable[Path]) -> None:
    """Clears the drafts of killed workers. Only the holder of the ledger may call this."""
    for folder in folders:
        with suppress(OSError):
            for name in filter(_DRAFT.match, os.listdir(folder)):  # noqa: PTH208
                remove(folder / name)
