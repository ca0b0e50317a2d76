# PyInstaller's recipe. Run it through packaging/build_bundle.py, which passes it the icon.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from galaxy_gui import __version__

ROOT = Path(SPECPATH).parents[1]
ICON = sys.argv[1] if sys.platform != "linux" else None

# Algorithms, commands, file formats and scikit-learn's estimators are all imported by name, which PyInstaller cannot see.
own_modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "galaxy_gui").rglob("*.py")
]
library_modules = [
    module
    for package in ("sklearn", "skops.io", "chardet")
    for module in collect_submodules(package, lambda name: not {"tests", "conftest"} & set(name.split(".")))
]

analysis = Analysis(
    [str(Path(SPECPATH) / "start.py")],
    pathex=[str(ROOT)],
    hiddenimports=own_modules + library_modules,
    datas=[
        *((str(ROOT / folder), f"galaxy_gui/{folder}") for folder in ("resources", "docs")),
        *collect_data_files("chardet"),
        *(item for package in ("numba", "scikit-learn", "skops") for item in copy_metadata(package)),
    ],
    excludes=["tkinter", "dask", "distributed", "pytest", "hypothesis", "mypy", "matplotlib", "IPython", "PIL"],
    # As source files, kernels keep one cache whatever the working folder, and the registry can walk the package.
    module_collection_mode={"galaxy_gui": "py"},
)
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, argv_emulation=not console)
    for name, console in (("galaxy-gui", False), ("galaxy", True))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="Galaxy")

if sys.platform == "darwin":
    kinds = {"Galaxy project": "gxproject", "Galaxy model": "gxmodel", "ARFF data": "arff"}
    documents = [
        {"CFBundleTypeName": title, "CFBundleTypeExtensions": [extension], "CFBundleTypeRole": "Editor"}
        for title, extension in kinds.items()
    ]
    details = {"CFBundleDocumentTypes": documents, "LSBackgroundOnly": False}
    BUNDLE(folder, name="Galaxy.app", icon=ICON, version=__version__, info_plist=details)
