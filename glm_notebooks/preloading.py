"""Load the questions while a notebook of practice opens, so that its first one comes at once.

Importing statsmodels and Matplotlib takes over a second. Each new kernel loads this module as
an extension (see `etc/` in the course), and it leaves all other notebooks' kernels alone.
"""

import os
from pathlib import Path


def load_ipython_extension(_shell: object) -> None:
    notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))  # Jupyter's server sets this
    if notebook.is_file() and b"practise(" in notebook.read_bytes():
        from glm_notebooks.questions import bank

        bank.find(bank.sources())
