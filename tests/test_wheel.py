"""packaging/check_install.py installs the wheel and runs it. That is slow, so here only its contents are checked."""

import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parent.parent


def test_the_wheel_holds_all_code_and_resources_and_nothing_else(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
        (metadata,) = (archive.read(name) for name in archive.namelist() if name.endswith("/METADATA"))
        assert b"License-Expression: GPL-3.0-or-later" in metadata and b"License-File: LICENSE" in metadata
    code = [*ROOT.glob("galaxy_gui/**/*.py"), ROOT / "galaxy_gui" / "py.typed", ROOT / "galaxy_gui" / "__init__.pyi"]
    resources = [path for folder in ("resources", "docs") for path in (ROOT / folder).rglob("*") if path.is_file()]
    assert packed == {path.relative_to(ROOT).as_posix() for path in code} | {
        f"galaxy_gui/{path.relative_to(ROOT).as_posix()}" for path in resources
    }
