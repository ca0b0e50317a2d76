"""Packs a Windows bundle into an installer for one user. It needs NSIS's makensis, on Windows or on Linux.

python packaging/build_installer.py [FOLDER]     FOLDER/Galaxy becomes FOLDER/Galaxy-VERSION-setup.exe
"""

import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def build_installer(folder: Path) -> int:
    version = runpy.run_path(str(ROOT / "galaxy_gui" / "__init__.py"))["__version__"]
    installer = folder / f"Galaxy-{version}-setup.exe"
    settings = {"VERSION": version, "BUNDLE": folder / "Galaxy", "INSTALLER": installer}
    defines = [f"-D{name}={value}" for name, value in settings.items()]
    script = ROOT / "packaging" / "bundle" / "galaxy.nsi"
    if not (status := subprocess.call(["makensis", "-V2", "-INPUTCHARSET", "UTF8", *defines, str(script)])):
        print(f"The installer is {installer}")
    return status


if __name__ == "__main__":
    sys.exit(build_installer(Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "dist").resolve()))
