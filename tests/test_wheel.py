"""packaging/check_install.py installs the wheel and runs it. That is slow, so here only its contents are checked."""

import shutil
import subprocess
import sys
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


def test_an_editable_install_is_found_in_any_code_page(tmp_path):
    checkout, packages = tmp_path / "Łukasz", tmp_path / "site-packages"
    for name in ("pyproject.toml", "README.md", "galaxy_gui/__init__.py", "packaging/hatch_build.py"):
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, checkout / name)
    (wheel,) = WheelBuilder(str(checkout)).build(directory=str(tmp_path), versions=["editable"])
    shutil.unpack_archive(wheel, packages, "zip")
    assert all(path.read_bytes().isascii() for path in packages.glob("*.pth"))
    script = "import site, sys; site.addsitedir(sys.argv[1]); sys.exit(sys.path[-1] != sys.argv[2])"
    subprocess.run([sys.executable, "-S", "-c", script, packages, checkout], check=True)
