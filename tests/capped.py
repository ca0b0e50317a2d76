"""Runs the survey's jobs on one shape of data with 2 GB of addresses, and prints how each ends.

python -m tests.capped SHAPE FOLDER FIRST_JOB
"""

import faulthandler
import math
import re
import resource
import sys
import time
from pathlib import Path

# A job that is still going after this much processor time is stopped. Most take their memory at the start.
SECONDS, SECONDS_FOR_A_RUN = 1.5, 10
SECONDS_TO_HANG = 300
LEFT_OUT = r"(open|save) \w+|.* as (png|svg)|(?!.*report).* as pdf"


def main(shape, folder, first):
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    from galaxy_gui.core.runtime.memory import economize, shortage_as_error

    economize()
    import galaxy_gui as gx
    from benchmarks import inputs
    from benchmarks.survey import timing
    from benchmarks.survey.analyses import all_jobs

    inputs.GENERATED, timing.clock, too_slow = Path(folder), time.process_time, set()

    def outcome(routes_on):
        with shortage_as_error():
            routes = routes_on(shape)
        earlier = getattr(routes.earlier, "args", None)
        if earlier in too_slow or timing.by_api(routes.earlier, SECONDS_FOR_A_RUN) == math.inf:
            too_slow.add(earlier or ())
            return "stopped"
        return "stopped" if timing.by_api(routes.api, SECONDS) == math.inf else "done"

    for job, routes_on in [each for each in all_jobs() if not re.fullmatch(LEFT_OUT, each[0])][int(first) :]:
        print(job, end="\t", flush=True)
        faulthandler.dump_traceback_later(SECONDS_TO_HANG, exit=True)
        try:
            print(outcome(routes_on), flush=True)
        except gx.GalaxyError as error:
            print(f"{type(error).__name__}: {' '.join(str(error).split())}", flush=True)
    gx.save(gx.sample("iris"), Path(folder) / "kept.csv")


if __name__ == "__main__":
    main(*sys.argv[1:])
