"""The system's own shell and file locks."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest


def split_by_the_shell(line):
    """The words that a program gets when the line is typed after its name, in sh or in cmd."""
    program = f'"{sys.executable}" -S -c "import json, sys; print(json.dumps(sys.argv[1:]))"'
    return json.loads(subprocess.run(f"{program} {line}", shell=True, capture_output=True, check=True).stdout)


@contextmanager
def held_open(path):
    """As another program holds a file on Windows. Elsewhere that stops nobody, so the refusal is imitated."""
    replace = Path.replace

    def refuse(source, target):
        if target == path.resolve():
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    with path.open("rb"), pytest.MonkeyPatch.context() as patch:
        if os.name != "nt":
            patch.setattr(Path, "replace", refuse)
        yield
