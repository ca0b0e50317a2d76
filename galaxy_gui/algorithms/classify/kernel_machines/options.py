"""The options that choose a kernel and scale the inputs, and WEKA's flags for them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from galaxy_gui.algorithms.classify.kernel_machines.function import MAX_DEGREE
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.spec_text import words
from galaxy_gui.core.specs.weka_flags import FlagReader, idle, numbered

_POLYNOMIAL = {"kernel": ("polynomial",)}

KERNEL = Option(mark("Kernel"), mark("Linear gives a flat boundary; the others give curved ones."))
Kernel = Annotated[Literal["rbf", "linear", "polynomial"], KERNEL]
GAMMA = Option(
    mark("Gamma"),
    mark("Higher makes each row's influence more local. With none, it suits the inputs' spread."),
    automatic=True,
    above=0,
    enabled_when={"kernel": ("rbf", "polynomial")},
)
Gamma = Annotated[float | None, GAMMA]
DEGREE = Option(mark("Degree"), mark("The polynomial's degree."), minimum=1, maximum=MAX_DEGREE)
Degree = Annotated[int, replace(DEGREE, enabled_when=_POLYNOMIAL)]
LowerOrder = Annotated[
    bool,
    Option(
        mark("Lower-order terms"),
        mark("Add 1 to the product of two rows before it is raised to the degree."),
        advanced=True,
        enabled_when=_POLYNOMIAL,
    ),
]
NORMALIZE_KERNEL = Option(
    mark("Normalise the kernel"),
    mark("Divide it so that each row's likeness to itself is 1."),
    advanced=True,
    enabled_when=_POLYNOMIAL,
)
Scaling = Literal["normalize", "standardize", "none"]
SCALING = Option(
    mark("Scaling"), mark("Put each input, and a numeric class, on 0 to 1, or give it a deviation of 1."), advanced=True
)


def whole_degree(text: str) -> Mapping[str, object]:
    """WEKA writes an exponent as 2.0."""
    if not float(text).is_integer():
        raise SpecError(tr("The exponent must be a whole number, not {value}.", value=text))
    return {"degree": int(float(text))}


def inner_scheme(*known: WekaName) -> FlagReader:
    """For a flag whose value is a scheme with flags of its own, all of which set the outer algorithm's options."""

    def read(text: str) -> Mapping[str, object]:
        name, *rest = words(text)
        scheme = next((each for each in known if each.path == name.rpartition(".")[2]), None)
        if scheme is None:
            names = ", ".join(each.path for each in known)
            raise SpecError(tr("Galaxy does not have “{name}” here. Choose from: {names}.", name=name, names=names))
        values, remaining = dict(scheme.defaults), iter(rest)
        for flag in remaining:
            if flag in scheme.switches:
                values |= scheme.switches[flag]
            elif meaning := scheme.values.get(flag):
                value = next(remaining, "")
                values |= {meaning: float(value)} if isinstance(meaning, str) else meaning(value)
            else:
                raise SpecError(tr("Galaxy does not know the flag {flag} of {name}.", flag=flag, name=scheme.path))
        return values

    return read


_PLAIN_POWER = {"kernel": "polynomial", "gamma": 1.0, "degree": 1, "lower_order": False}
_KERNELS = inner_scheme(
    *(
        WekaName(name, _PLAIN_POWER | more, {"-E": whole_degree, "-C": idle(int)}, {"-L": {"lower_order": True}})
        for name, more in (("PolyKernel", {}), ("NormalizedPolyKernel", {"normalize_kernel": True}))
    ),
    WekaName("RBFKernel", {"kernel": "rbf", "gamma": 0.01}, {"-G": "gamma", "-C": idle(int)}),
)


def _kernel(text: str) -> Mapping[str, object]:
    values = _KERNELS(text)
    return {"kernel": "linear"} if values == _PLAIN_POWER else values


FLAGS: dict[str, str | FlagReader] = {"-K": _kernel, "-N": numbered("scaling", "normalize", "standardize", "none")}
