"""Runs this checkout on Windows' own Python and wheels, under Wine. It needs Debian 12 and micromamba.

python packaging/wine.py test ...      run the tests; further words go to pytest
python packaging/wine.py installer     build the Windows bundle and its installer in dist/windows
python packaging/wine.py run ...       run a Windows program, such as: python -m galaxy_gui info sample:iris

The first run sets everything up in GALAXY_WINE, which is ~/.cache/galaxy-wine unless given. It takes about 3 GB.
"""

import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from build_installer import build_installer
from launch import ROOT, provide_packages

HOME = Path(os.environ.get("GALAXY_WINE", "~/.cache/galaxy-wine")).expanduser().resolve()
PYTHON, TOOLS, WINDOWS = HOME / "python", HOME / "tools", HOME / "prefix/drive_c/windows"
PACKAGES = PYTHON / "Lib/site-packages"
WINE, BINUTILS = "/usr/lib/wine/wine64", "/usr/bin/x86_64-w64-mingw32-"
PYTHON_VERSION, ICU_VERSION = "3.12", "78"
FONTS = Path("/usr/share/fonts/truetype")
# A file of each Debian package that is needed.
NEEDED: dict[str, str | Path] = {
    "wine": "/usr/bin/wine",
    "wine64": WINE,
    "binutils-mingw-w64-x86-64": BINUTILS + "ld",
    "nsis": "/usr/bin/makensis",
    "fonts-dejavu-core": f"{FONTS}/dejavu",
    "fonts-liberation": f"{FONTS}/liberation",
}
# No offers to download .NET or a browser, and no debugger's dialog at a crash.
DISABLED = "mscoree,mshtml,winedbg.exe="
# Python runs these lines as it starts.
AT_START = """
# Wine lacks this function, and shutil can do without it.
import _winapi; vars(_winapi).pop("CopyFile2", None)
# dask waits for five equal readings of the clock, which ticks 64 times a second on Windows and far faster in Wine.
import functools, time; time.time = functools.partial(lambda now: int(now() * 64) / 64, time.time)
"""


def main(words: list[str]) -> int:
    if not words or words[0] not in ("test", "installer", "run"):
        sys.exit(__doc__)
    set_up()
    task, *rest = words
    if task == "run":
        return wine(*rest)
    os.chdir(ROOT)
    if task == "test":
        return wine("python", "-m", "pytest", *rest)
    if status := wine("python", "packaging/build_bundle.py", "dist/windows"):
        return status
    return build_installer(ROOT / "dist/windows")


def wine(*command: str, overrides: str = f"{DISABLED};ucrtbase,mscms=n,b") -> int:
    """Wine's own ucrtbase lacks functions that numpy calls, so the one that comes with Python is preferred."""
    settings = {
        "WINEPREFIX": str(WINDOWS.parents[1]),
        "WINEPATH": f"Z:{PYTHON};Z:{PYTHON}/Library/bin",
        "WINEDLLOVERRIDES": overrides,
        "LC_ALL": "C.UTF-8",
    }
    # Settings meant for Linux's OpenBLAS can crash Windows' build of it.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    environment = {"WINEDEBUG": "-all"} | inherited | settings
    # Windows' Python cannot take over a Linux file as its output, but it can a pipe.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as relay:
        out = relay.stdin
        return subprocess.call([WINE, *command], env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=out)


def set_up() -> None:
    """Does nothing if it was done for the present pyproject.toml and folder."""
    stamp, wanted = HOME / "installed", (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    if shutil.which("micromamba") is None:
        sys.exit("Install micromamba, which fetches Windows' Python from conda-forge.")
    if not provide_packages([package for package, file in NEEDED.items() if not Path(file).exists()]):
        sys.exit(1)
    install_python()
    if not WINDOWS.exists():
        wine("winecfg", "-v", "win10", overrides=DISABLED)
    fill_gaps()
    install_fonts()
    stamp.write_bytes(wanted)


def install_python() -> None:
    create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]
    if not PYTHON.exists():
        call(*create, PYTHON, "--platform", "win-64", f"python={PYTHON_VERSION}", f"icu={ICU_VERSION}")
        # To Wine, this Linux-style folder would be the same as Lib.
        shutil.rmtree(PYTHON / "lib", ignore_errors=True)
    if not TOOLS.exists():
        call(sys.executable, "-m", "venv", TOOLS)
        call(TOOLS / "bin/pip", "install", "--quiet", "uv")
    target = ["--target", str(PACKAGES), "--python-platform", "windows", "--python-version", PYTHON_VERSION]
    wanted = ["--only-binary", ":all:", "-r", str(ROOT / "pyproject.toml"), "--extra", "test", "--extra", "bundle"]
    call(TOOLS / "bin/uv", "pip", "install", "--quiet", "--python", sys.executable, *target, *wanted)
    (PACKAGES / "galaxy_gui.pth").write_text(f"import sys; sys.path.append({f'Z:{ROOT}'!a})\n")


def fill_gaps() -> None:
    """What Windows has and Wine 8 lacks."""
    # A bundled program looks for this among the system's files.
    (WINDOWS / "system32/ucrtbase.dll").unlink(missing_ok=True)
    shutil.copy(PYTHON / "ucrtbase.dll", WINDOWS / "system32")
    # Python's query of the system's details aborts, and is optional.
    (PYTHON / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    (PACKAGES / "wine_gaps.pth").write_text(AT_START)
    # Libraries written in Rust take their random numbers here.
    make_dll("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    # Qt finds no screen unless it may ask for a colour profile.
    profiles = ("OpenColorProfileW", "CloseColorProfile", "GetColorProfileFromHandle", "WcsCreateIccProfile")
    make_dll("mscms", dict.fromkeys(profiles, "zero"))
    # Windows' ICU has no version in its names, and conda-forge's has.
    for part in ("uc", "dt"):
        shutil.copy(PYTHON / f"Library/bin/icu{part}{ICU_VERSION}.dll", WINDOWS / "system32")
    (PYTHON / "Library/bin/icuuc.dll").unlink(missing_ok=True)
    imports = subprocess.check_output([BINUTILS + "objdump", "-p", PACKAGES / "PySide6/Qt6Core.dll"], text=True)
    names = re.findall(r"\bucnv_\w+", imports, re.IGNORECASE)
    make_dll("icuuc", {name: f"icuuc{ICU_VERSION}.{name}_{ICU_VERSION}" for name in names})


def install_fonts() -> None:
    """Qt's window sees only registered fonts. Liberation Sans at 12 pixels stands in for Windows' Segoe UI."""
    fonts = [*FONTS.glob("dejavu/*.ttf"), *FONTS.glob("liberation/*.ttf")]
    lines = ["REGEDIT4", r"[HKEY_LOCAL_MACHINE\Software\Microsoft\Windows NT\CurrentVersion\Fonts]"]
    for font in fonts:
        shutil.copy(font, WINDOWS / "Fonts")
        lines.append(f'"{font.stem} (TrueType)"="{font.name}"')
    logfont = struct.pack("<5i8x64s", -12, 0, 0, 0, 400, "Liberation Sans".encode("utf-16-le"))
    lines.append(r"[HKEY_CURRENT_USER\Control Panel\Desktop\WindowMetrics]")
    lines += [f'"{use}Font"=hex:{logfont.hex(",")}' for use in ("Message", "Menu", "Status", "Icon")]
    (HOME / "fonts.reg").write_text("\n".join(lines) + "\n")
    wine("reg", "import", f"Z:{HOME}/fonts.reg")


def make_dll(name: str, exports: dict[str, str]) -> None:
    """Each export leads to another DLL's function, or to `zero`, which returns 0."""
    with tempfile.TemporaryDirectory() as folder:
        source, code, listing = (Path(folder, name + end) for end in (".s", ".o", ".def"))
        source.write_text(".globl zero\nzero:\n  xor %eax, %eax\n  ret\n")
        listing.write_text(f"LIBRARY {name}.dll\nEXPORTS\n" + "".join(f"{new}={old}\n" for new, old in exports.items()))
        call(BINUTILS + "as", source, "-o", code)
        (dll := WINDOWS / f"system32/{name}.dll").unlink(missing_ok=True)
        call(BINUTILS + "ld", "--shared", "--entry", "0", code, listing, "-o", dll)


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
