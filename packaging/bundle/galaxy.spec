# PyInstaller's recipe. Run it through packaging/build_bundle.py, which passes it the icon.
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

from galaxy_gui import __version__

ROOT = Path(SPECPATH).parents[1]
ICON = sys.argv[1] if sys.platform != "linux" else None
# What PyInstaller's hooks would bring, and Galaxy never loads.
UNUSED_MODULES = [
    *("tkinter", "dask", "distributed", "pytest", "hypothesis", "mypy", "matplotlib", "IPython", "PIL", "fsspec", "yaml"),
    *("setuptools", "sqlite3", "coverage", "tornado", "numba.cuda.tests", "numba.tests", "pyqtgraph.opengl"),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Test", "UiTools", "Designer", "Sql", "PrintSupport")),
    *(f"pyarrow.{name}" for name in ("flight", "_flight", "substrait", "_substrait", "tests")),
    *(f"pyarrow._{name}" for name in ("s3fs", "gcsfs", "azurefs", "hdfs")),
]
UNUSED_FILES = re.compile(
    r"""
    opengl32sw | Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglF)
    | PySide6/.*plugins/(tls|networkinformation|generic|egldeviceintegrations)/
    | PySide6/.*(qdirect2d|qminimal|qvnc|qlinuxfb|qeglfs|qvkkhr|qtiff|qwebp|qpdf)
    | PySide6/.*translations/(?!qtbase_pl)
    | pyarrow/(include|includes|src|tests)/ | (?<![a-z])(lib)?arrow_(python_)?flight
    | arrow_(s3|gcs|azure)\.(dll|so) | arrow_substrait\.dll
    | sklearn/datasets/(data|descr|images|tests)/ | qtawesome/fonts/(?!phosphor)
    | \.(lib|pxd|pxi|pyx|tp|h|hpp|cpp)$
    """,
    re.VERBOSE,
)


def modules_in(package):
    """By their files, since collect_submodules passes over a folder that has no __init__.py."""
    folder = Path(find_spec(package).origin).parent
    names = [(package, *path.relative_to(folder).with_suffix("").parts) for path in folder.rglob("*.py")]
    return [".".join(name).removesuffix(".__init__") for name in names if "tests" not in name]


# Algorithms, commands, file formats and estimators are all imported by name, which PyInstaller cannot see.
hidden = [*modules_in("galaxy_gui"), "lightgbm"]
for package in ("sklearn", "chardet", "pyreadstat", "narwhals"):
    hidden += collect_submodules(package, lambda name: not {"tests", "conftest", "torch"} & set(name.split(".")))

analysis = Analysis(
    [str(Path(SPECPATH) / "start.py")],
    pathex=[str(ROOT), SPECPATH],
    hiddenimports=hidden,
    binaries=collect_dynamic_libs("lightgbm"),
    datas=[
        *((str(ROOT / folder), f"galaxy_gui/{folder}") for folder in ("resources", "docs")),
        (str(ROOT / "galaxy_gui" / "__init__.pyi"), "galaxy_gui"),
        *collect_data_files("chardet"),
        *(item for package in ("numba", "scikit-learn", "lightgbm") for item in copy_metadata(package)),
    ],
    excludes=UNUSED_MODULES,
    # As source files, kernels keep one cache whatever the working folder, and the registry can walk the package.
    module_collection_mode={"galaxy_gui": "py"},
)
for files in (analysis.binaries, analysis.datas):
    files[:] = [entry for entry in files if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON)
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
