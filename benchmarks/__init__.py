"""Galaxy timed beside its peers."""

import os

# These pin an old BLAS kernel, which would slow the peers. They must go before numpy loads.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Off screen, Qt warns at every change of a window's least size.
os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
