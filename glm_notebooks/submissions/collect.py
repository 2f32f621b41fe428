"""Find each student's files in a folder, or in a zip as Canvas or Moodle made it."""

import hashlib
import re
import time
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from glm_notebooks.errors import ClassroomError
from glm_notebooks.files import MB
from glm_notebooks.sheets.identity import topic
from glm_notebooks.submissions.senders import CANVAS, MOODLE, SiteName, site_name

MAX_FILES = 20_000
MAX_UNPACKED_MB = 10_000
_CLUTTER = re.compile(r"(^|/)(\.(?!\./)|__MACOSX|__pycache__)")


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath
    time: float  # in seconds, as the zip or the folder dates it
    open: Callable[[], IO[bytes]]
    sender: SiteName | None = None  # if Canvas or Moodle named it

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    @property
    def is_module(self) -> bool:
        return self.path.suffix == ".py"

    @property
    def number(self) -> int:
        return self.sender.number if self.sender else 0

    @property
    def own_path(self) -> PurePosixPath:
        """As the student had it. Canvas adds -1, -2 and so on to a name that is sent again."""
        if self.sender is None:
            return self.path
        if self.sender.site == CANVAS:
            return PurePosixPath(re.sub(r"-\d+(?=\.\w+$)", "", self.sender.original))
        return PurePosixPath(self.sender.original)

    def read(self, max_size: int) -> bytes:
        try:
            with self.open() as file:
                content = file.read(max_size * MB + 1)
        except Exception as error:  # zipfile has no one error for a damaged member
            raise ClassroomError(f"the file cannot be read: {error}") from None
        if len(content) > max_size * MB:
            raise ClassroomError(f"the file is larger than {max_size} MB (see --max-size)")
        return content


@dataclass
class Submission:
    key: str  # the name of its row in the marks, unless the student already has one
    uploads: list[Upload] = field(default_factory=list)  # the newest first

    @property
    def main(self) -> Upload:
        """The newest notebook, or else the newest file."""
        return next((each for each in self.uploads if each.is_notebook), self.uploads[0])

    def fingerprint(self) -> str:
        """The same for the same files, whenever they were downloaded or unpacked."""
        digest = hashlib.sha256()
        for upload in sorted(self.uploads, key=lambda each: each.path):
            digest.update(upload.path.name.encode())
            if upload.is_notebook or upload.is_module:
                # If it cannot be opened, `read` will say what is wrong.
                with suppress(Exception), upload.open() as file:
                    while block := file.read(MB):
                        digest.update(block)
        return digest.hexdigest()


@contextmanager
def opened(source: Path, sheet: Path, out: Path) -> Iterator[list[Upload]]:
    """All the files that may be students'."""
    if source.is_dir():
        uploads = _in_folder(source.resolve(), sheet.resolve(), out.resolve())
        yield _without_clutter(uploads, source)
        return
    try:
        archive = zipfile.ZipFile(source)
    except (OSError, zipfile.BadZipFile):
        raise ClassroomError(f"{source} is not a folder or a whole zip file.") from None
    with archive:
        yield _without_clutter(_in_zip(archive, source), source)


def by_student(
    uploads: list[Upload], canvas_users: set[str], sheet: Path, source: Path
) -> list[Submission]:
    """A name in Canvas's style counts as such only with one of the ids in `canvas_users`."""
    uploads = [_with_sender(upload, canvas_users) for upload in uploads]
    uploads.sort(key=lambda each: (each.number, each.time), reverse=True)
    notebooks = {upload.path for upload in uploads if upload.is_notebook}
    tops = {path.parts[0] for path in notebooks}
    keys: dict[str, str] = {}  # by id, since a site may spell one student in two ways
    found: dict[str, Submission] = {}
    for upload in uploads:
        top = upload.path.parts[0]
        if upload.sender:
            owners = [keys.setdefault(upload.sender.id, upload.sender.key)]
        elif upload.is_notebook:
            owners = [_plain_key(upload.path, sheet, notebooks)]
        elif top in tops or (upload.is_module and len(notebooks) == 1):
            beside = _notebooks_beside(upload, notebooks)
            owners = [_plain_key(path, sheet, notebooks) for path in beside]
        elif upload.path.parent.name or (source / top).is_dir():
            owners = [top]
        else:
            print(f"Not a notebook, so not graded: {upload.path.name!r}")
            continue
        for key in owners:
            found.setdefault(key, Submission(key)).uploads.append(upload)
    return sorted(found.values(), key=lambda submission: submission.key.casefold())


def _with_sender(upload: Upload, canvas_users: set[str]) -> Upload:
    name = site_name(upload.path)
    if name and (name.site == MOODLE or name.id in canvas_users):
        return replace(upload, sender=name)
    return upload


def _plain_key(notebook: PurePosixPath, sheet: Path, notebooks: set[PurePosixPath]) -> str:
    """One that kept the sheet's name goes by its folder, unless that name is taken."""
    folder = notebook.parent
    is_free = folder.name and PurePosixPath(f"{folder}.ipynb") not in notebooks
    if is_free and _is_named_after(notebook, sheet, notebooks):
        return str(folder)
    return str(notebook.with_suffix(""))


def _is_named_after(
    notebook: PurePosixPath, sheet: Path, notebooks: set[PurePosixPath]
) -> bool:
    """The sheet's number may have changed since it was handed out."""
    if notebook.stem == sheet.stem:
        return True
    if not re.fullmatch(rf"\d\d_{re.escape(topic(sheet.name))}", notebook.stem):
        return False
    # In a folder of several such files, the numbers may be those of students.
    return sum(path.parent == notebook.parent for path in notebooks) == 1


def _notebooks_beside(upload: Upload, notebooks: set[PurePosixPath]) -> list[PurePosixPath]:
    """The notebooks that could import this file. One that lies among a class's is nobody's."""
    if not upload.is_module:
        return []
    around = [path for path in notebooks if path.parent in upload.path.parents]
    return [path for path in around if path.parent.name or len(notebooks) == 1]


def _without_clutter(uploads: list[Upload], source: Path) -> list[Upload]:
    uploads = [upload for upload in uploads if not _CLUTTER.search(str(upload.path))]
    if not any(upload.is_notebook or site_name(upload.path) for upload in uploads):
        raise ClassroomError(f"There is no .ipynb file in {source}.")
    return uploads


def _in_folder(folder: Path, sheet: Path, out: Path) -> list[Upload]:
    skipped = {sheet, *_marks_folders(folder)}
    if out.is_relative_to(folder):
        skipped.add(out)
    uploads = []
    for path in folder.rglob("*"):
        is_skipped = not skipped.isdisjoint([path, *path.parents])
        has_contents = path.is_dir() and not path.is_symlink() and any(path.iterdir())
        if not (is_skipped or has_contents):
            name = _normal(path.relative_to(folder).as_posix())
            uploads.append(Upload(name, path.lstat().st_mtime, partial(_open_file, path)))
    return uploads


def _marks_folders(folder: Path) -> list[Path]:
    """Earlier marks are nobody's submission."""
    signs = [*folder.glob("*/marks.sqlite"), *folder.glob("*/.grades.sha256")]
    return [sign.parent for sign in signs if not any(sign.parent.rglob("*.ipynb"))]


def _open_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():
        raise OSError("it is a link, which could point at anyone's work")
    return path.open("rb")


def _in_zip(archive: zipfile.ZipFile, source: Path) -> list[Upload]:
    """Nothing is unpacked to disk, and only notebooks and modules are read."""
    members = [member for member in archive.infolist() if not member.is_dir()]
    size = sum(m.file_size for m in members if m.filename.lower().endswith((".ipynb", ".py")))
    if len(members) > MAX_FILES or size > MAX_UNPACKED_MB * MB:
        limits = f"{MAX_FILES} files or {MAX_UNPACKED_MB} MB of notebooks"
        raise ClassroomError(f"{source} holds more than {limits}.")
    # Python cannot stop the other methods at a given size.
    if {m.compress_type for m in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise ClassroomError(f"{source} is compressed in an unusual way. Unpack it first.")
    uploads = []
    for member in members:
        # A folder that was zipped whole gives the same students as the folder.
        name = member.filename.replace("\\", "/").removeprefix(f"{source.stem}/")
        seconds = time.mktime((*member.date_time, 0, 0, -1))
        uploads.append(Upload(_normal(name), seconds, partial(archive.open, member)))
    return uploads


def _normal(name: str) -> PurePosixPath:
    # macOS stores "é" as two characters, which a spreadsheet would not match with a class list.
    return PurePosixPath(unicodedata.normalize("NFC", name.encode(errors="replace").decode()))
