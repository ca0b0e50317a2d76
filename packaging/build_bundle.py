"""Builds the one-folder desktop bundle for the system that it runs on. It needs `pip install ".[bundle]"`.

python packaging/build_bundle.py [FOLDER]     the bundle is FOLDER/Galaxy; FOLDER is dist unless given
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import launch

ROOT = Path(__file__).resolve().parent.parent
PARTS = ROOT / "packaging" / "bundle"
ICON = ROOT / "resources" / "icons" / "galaxy.svg"
# What goes beside the programs, to put Galaxy in the menu and to open its files. On macOS, Info.plist does both.
DESKTOP_FILES = {
    "linux": (PARTS / "add-to-desktop.sh", PARTS / "galaxy.desktop", PARTS / "galaxy-types.xml", ICON),
    "win32": (PARTS / "add-to-desktop.cmd",),
}


def main(words: list[str]) -> int:
    folder = Path(words[0] if words else ROOT / "dist").resolve()
    if sys.platform == "linux":
        # PyInstaller copies them from this system, and only warns if it finds none.
        launch.provide_system_libraries(on_screen=True)
        if not all(map(launch.can_load, launch.LIBRARIES | launch.X11_LIBRARIES)):
            sys.exit("Without these libraries, the bundle could not open its window.")
    with tempfile.TemporaryDirectory() as work:
        icon = Path(work) / "galaxy.png"
        draw_icon(icon)
        places = ["--distpath", str(folder), "--workpath", work]
        command = [sys.executable, "-m", "PyInstaller", "--noconfirm", *places, str(PARTS / "galaxy.spec")]
        if status := subprocess.call([*command, "--", str(icon)], env=os.environ | {"PYTHONPATH": str(ROOT)}):
            return status
    for path in DESKTOP_FILES.get(sys.platform, ()):
        shutil.copy(path, folder / "Galaxy")
    print(f"The bundle is in {folder}")
    return 0


def draw_icon(path: Path) -> None:
    """PyInstaller turns this into the icon format of Windows or macOS."""
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(path))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
