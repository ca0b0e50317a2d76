"""Sets Galaxy up in a local environment and runs it. It needs only Python 3.11 or later.

python packaging/launch.py [FILE]        open the window
python packaging/launch.py COMMAND ...   run one of Galaxy's commands, such as info or classify
python packaging/launch.py test ...      run the tests; further words go to pytest
python packaging/launch.py lint          run ruff, mypy and import-linter
python packaging/launch.py bench ...     run the benchmarks
python packaging/launch.py survey ...    time every job on every shape of data
"""

# So that an old Python gets as far as the message.
from __future__ import annotations

import ctypes
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")

# The systems for which every library has wheels. Each Python 3.x up to the key needs that release of macOS or glibc.
SYSTEMS: dict[tuple[str, str], dict[int, tuple[int, ...]]] = {
    ("win32", "win-amd64"): {15: ()},
    ("darwin", "arm64"): {13: (12,), 14: (13,), 15: (14,)},
    ("darwin", "x86_64"): {13: (12,)},
    ("linux", "x86_64"): {13: (2, 28), 15: (2, 34)},
    ("linux", "aarch64"): {15: (2, 39)},
}
SUPPORTED = """Galaxy runs with the ordinary 64-bit Python 3.11 to 3.15 on:
  Windows 10 or 11. On an ARM computer, install the x64 Python.
  macOS 14 or later. With Python 3.13 or earlier, also macOS 12 and 13, and Intel Macs.
  Linux with glibc 2.34 or later, or 2.39 on ARM. With Python 3.13 or earlier, also glibc 2.28 on x86-64."""

# The libraries that Qt and LightGBM load on Linux, and the Debian package of each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgomp.so.1": "libgomp1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
FONT_PACKAGES = ["fonts-dejavu-core", "fonts-liberation"]
# numba and LightGBM load these on Windows, and neither they nor Python bring them.
VISUAL_CPP_LIBRARIES = ("msvcp140.dll", "vcomp140.dll")
NO_VISUAL_CPP = """Galaxy needs Microsoft's Visual C++ Redistributable. To install it, run:
  winget install Microsoft.VCRedist.2015+.x64"""


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Galaxy needs Python 3.11 or later, and this is {platform.python_version()}.")
    # Whoever has made the environment by hand may go on.
    if not PYTHON.exists() and (lack := unsupported()):
        sys.exit(f"Galaxy cannot be installed here: its libraries are not made for {lack}.\n{SUPPORTED}")
    task = words[0] if words and words[0] in ("test", "lint", "bench", "survey") else ""
    if sys.platform == "linux":
        provide_system_libraries(on_screen=not task and "DISPLAY" in os.environ)
    if sys.platform == "win32" and not all(map(can_load, VISUAL_CPP_LIBRARIES)):
        print(NO_VISUAL_CPP, file=sys.stderr)
    install({"survey": "bench", "test": "test,lint", "lint": "test,lint"}.get(task, task))
    if task == "lint":
        checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
        return max(subprocess.call([SCRIPTS / tool, *options], cwd=ROOT) for tool, *options in checks)
    if task == "test":
        workers = ["-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"]
        return subprocess.call([PYTHON, "-m", "pytest", *workers, *words[1:]], cwd=ROOT)
    if task == "bench":
        return subprocess.call([PYTHON, "-m", "benchmarks", *words[1:]], cwd=ROOT)
    if task == "survey":
        return subprocess.call([PYTHON, "-m", "benchmarks.survey", *words[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "galaxy_gui", *words])


def unsupported() -> str | None:
    """What it is about this system that the libraries have no wheels for."""
    # On Windows, the x64 Python works on an ARM computer too.
    machine = sysconfig.get_platform() if sys.platform == "win32" else platform.machine()
    if (sys.platform, machine) not in SYSTEMS or sys.maxsize < 2**32:
        return f"a {sys.maxsize.bit_length() + 1}-bit Python on {platform.system()} ({machine})"
    if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "this kind of Python"
    text = platform.mac_ver()[0] if sys.platform == "darwin" else platform.libc_ver()[1]
    release = tuple(int(part) for part in text.split(".") if part.isdigit())
    pythons = [newest for newest, oldest in SYSTEMS[sys.platform, machine].items() if release >= oldest]
    if not pythons or platform.libc_ver()[0] == "musl":
        return f"this release of {platform.system()}"
    if sys.version_info[:2] > (3, max(pythons)):
        return f"Python {platform.python_version()} on this release of {platform.system()} ({machine})"
    return None


def install(extra: str) -> None:
    """Does nothing if this extra is already installed for the present pyproject.toml and folder."""
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Galaxy into {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    if not PYTHON.exists():
        run_or_exit([sys.executable, "-m", "venv", "--without-pip", ENVIRONMENT])
    # It may name the checkout in a code page that stops Python from starting. pip writes it anew.
    for path in ENVIRONMENT.glob("**/site-packages/*galaxy_gui.pth"):
        path.unlink(missing_ok=True)
    if not has_module(PYTHON, "pip"):
        add_pip()
    target = f".[{extra}]" if extra else "."
    # Left alone, pip takes a library's newest release even if that needs a compiler.
    options = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
    run_or_exit([PYTHON, "-m", "pip", "install", *options, "--editable", target])
    stamp.write_text(wanted)


def add_pip() -> None:
    # Debian and Ubuntu keep ensurepip in a package of its own.
    if not has_module(PYTHON, "ensurepip") and not provide_packages(["python3-venv"]):
        sys.exit(1)
    run_or_exit([PYTHON, "-m", "ensurepip"])


def has_module(python: Path, name: str) -> bool:
    return subprocess.run([python, "-c", f"import {name}"], capture_output=True).returncode == 0


def run_or_exit(command: list[str | Path]) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr) != 0:
        sys.exit("Galaxy could not be installed. The lines above say why.")


def provide_system_libraries(on_screen: bool) -> None:
    needed = LIBRARIES | (X11_LIBRARIES if on_screen else {})
    absent = {library: package for library, package in needed.items() if not can_load(library)}
    has_font = any(next(Path("/usr/share/fonts").rglob(pattern), None) for pattern in ("*.ttf", "*.otf", "*.ttc"))
    if absent:
        print("Galaxy needs these system libraries:", *absent, file=sys.stderr)
    # Commands that draw nothing work without them, so a refusal is not the end.
    provide_packages([*absent.values(), *([] if has_font else FONT_PACKAGES)])


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_packages(packages: list[str]) -> bool:
    """Install Debian packages: at a terminal if the user agrees, and elsewhere if that needs no password."""
    if not packages:
        return True
    if shutil.which("apt-get") is None:
        print("Install your system's equivalent of these Debian packages:", *packages, file=sys.stderr)
        return False
    if (as_root := leave_to_install(packages)) is not None:
        apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y"]
        subprocess.call([*apt, "update"], stdout=sys.stderr)
        if subprocess.call([*apt, "install", "--no-install-recommends", *packages], stdout=sys.stderr) == 0:
            return True
    print("To install what is missing, run:\n  sudo apt-get install", *packages, file=sys.stderr)
    return False


def leave_to_install(packages: list[str]) -> list[str] | None:
    """The words that run a command as root, or None if there is no leave to."""
    is_root = os.geteuid() == 0
    if not is_root and shutil.which("sudo") is None:
        return None
    if sys.stdin is not None and sys.stdin.isatty():
        print("These packages are missing:", *packages, file=sys.stderr)
        print("Install them with apt-get, as root? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            return None
        return [] if is_root else ["sudo"]
    if is_root:
        return []
    return ["sudo", "-n"] if subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0 else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
