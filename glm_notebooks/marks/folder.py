"""Open a marks folder of this release or an earlier one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from glm_notebooks.errors import ClassroomError
from glm_notebooks.marks import upgrade
from glm_notebooks.marks.store import FILE, VERSION, Store
from glm_notebooks.sheets.sheet import Sheet

_PATIENCE = 60  # seconds to wait while another command writes


@contextmanager
def open_marks(folder: Path, may_be_new: bool = False) -> Iterator[Store]:
    if not (may_be_new or (folder / FILE).is_file()):
        raise _no_marks(folder)
    folder.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(folder / FILE, timeout=_PATIENCE)
    with closing(Store(folder, db)) as store:
        if upgrade.is_version_2(db) and _version(store) == 0:
            upgrade.keep_version_2(store)
        _bring_up_to_date(store)
        if not (store.load_sheet() or may_be_new):
            raise _no_marks(folder)
        yield store


@contextmanager
def read_marks(folder: Path) -> Iterator[Store]:
    """Someone else's folder, which stays exactly as it is."""
    if not (folder / FILE).is_file():
        raise ClassroomError(f"{folder} is no marks folder: it has no {FILE}.")
    db = sqlite3.connect("")  # a temporary one
    with closing(Store(folder, db)) as store:
        with closing(sqlite3.connect(folder / FILE, timeout=_PATIENCE)) as theirs:
            theirs.backup(db)
        _bring_up_to_date(store)
        if not store.load_sheet():
            raise _no_marks(folder)
        yield store


def use_sheet(store: Store, sheet: Sheet, digest: str) -> None:
    """A folder of the first release can be taken in only now that its sheet is known."""
    is_first = not store.load_sheet()
    store.use(sheet, digest)
    if is_first and upgrade.is_version_1(store.folder):
        upgrade.from_version_1(store)


def _version(store: Store) -> int:
    (version,) = store.db.execute("PRAGMA user_version").fetchone()
    return version


def _bring_up_to_date(store: Store) -> None:
    with store.transaction():
        version = _version(store)
        if version > VERSION:
            raise ClassroomError(f"{store.folder} is from a later release. Install that one.")
        if version == 0:
            store.create_tables()
        if version == 0 and upgrade.is_version_2(store.db):
            upgrade.from_version_2(store)
        if version == 3:
            upgrade.from_version_3(store)


def _no_marks(folder: Path) -> ClassroomError:
    return ClassroomError(f"{folder} has no marks yet. Run `grade` with this --out first.")
