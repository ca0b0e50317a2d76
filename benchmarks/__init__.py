"""Galaxy timed beside its peers."""

import os

# These pin an old BLAS kernel, which would slow the peers. They must go before numpy loads.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
