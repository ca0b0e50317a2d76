"""WEKA's jobs, timed inside one warm JVM with the data already loaded."""

import shlex
import time
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.harness import Job, Timed, Unavailable


@cache
def java(name: str) -> Any:
    package = find_spec("weka")
    if package is None or package.origin is None:
        raise Unavailable("no python-weka-wrapper3")
    import jpype

    if not jpype.isJVMStarted():
        try:
            jars = str(Path(package.origin).parent / "lib" / "*")
            jpype.startJVM("-Xmx8g", "--add-opens=java.base/java.lang=ALL-UNNAMED", classpath=[jars])
        except jpype.JVMNotFoundException as error:
            raise Unavailable("no Java") from error
    return jpype.JClass(name)


def read(path: Path) -> Any:
    return java("weka.core.Instances")(java("java.io.BufferedReader")(java("java.io.FileReader")(str(path))))


def scheme(command: str) -> Any:
    """From a class's full name and its flags."""
    name, *flags = shlex.split(command)
    made = java(name)()
    made.setOptions(flags)
    return made


def on_data(path: Path, work: Callable[[Any], object], with_class: bool = True) -> Job:
    """A job that times `work(instances)` alone."""

    @cache
    def instances() -> Any:
        data = read(path)
        data.setClassIndex(data.numAttributes() - 1 if with_class else -1)
        return data

    def job() -> Timed:
        data, start = instances(), time.perf_counter()
        work(data)
        return Timed(time.perf_counter() - start)

    return job


def fit(command: str, path: Path) -> Job:
    return on_data(path, lambda data: scheme(command).buildClassifier(data))


def cross_validate(command: str, path: Path) -> Job:
    """Ten folds. Unlike Galaxy's `evaluate`, it does not also fit a model on all rows."""

    def work(data: Any) -> None:
        evaluation = java("weka.classifiers.Evaluation")(data)
        evaluation.crossValidateModel(scheme(command), data, 10, java("java.util.Random")(1))

    return on_data(path, work)
