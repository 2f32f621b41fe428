"""Put the listed files, their questions and decks, and no others, into a wheel or an sdist."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# With these, an unpacked sdist starts, builds and tests its notebooks as a clone does.
SET_UP = [
    *["start.py", "requirements.txt"],
    *["etc/glm-notebooks.json", "etc/ipython_kernel_config.py"],
    *["conftest.py", "tests/nbval_sanitize.cfg"],
    *["tools/__init__.py", "tools/contents.py", "tools/course.py", "tools/markdown.py"],
]


class CourseFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # a clone is read where it lies
            return
        # The course is not installed yet, so its module cannot be imported.
        contents = runpy.run_path(str(Path(self.root, "glm_notebooks", "contents.py")))
        lists = [contents["PUBLISHED"], contents["OWN"]]
        names = [name for name in lists if Path(self.root, name).exists()]
        names += contents["names_in"](contents["chosen_parts"](Path(self.root)))
        if missing := [name for name in names if not Path(self.root, name).is_file()]:
            raise FileNotFoundError(f"Listed, but not there: {', '.join(missing)}")
        names += self.questions_and_decks(names)
        if self.target_name == "wheel":
            build_data["force_include"] |= {name: f"helpers/course/{name}" for name in names}
        else:
            for name in names + SET_UP:
                build_data["force_include"][str(Path(self.root, name))] = name

    def questions_and_decks(self, names: list[str]) -> list[str]:
        """Only a lesson's own files, so that a lecturer's questions stay private."""
        lessons = [Path(name) for name in names if Path(name).match("notebooks/*.ipynb")]
        files = [f"notebooks/questions/{lesson.stem}.py" for lesson in lessons]
        files += [f"notebooks/slides/{lesson.stem}.md" for lesson in lessons]
        if "notebooks/sealed_envelope.ipynb" in names:
            cases = sorted(Path(self.root).glob("notebooks/questions/envelope_cases/*.py"))
            files += [path.relative_to(self.root).as_posix() for path in cases]
        return [file for file in files if Path(self.root, file).is_file()]
