"""Keeping LightGBM's threads from slowing it down."""

import multiprocessing
import sys
import threading
import time
from dataclasses import dataclass
from typing import Any

from galaxy_gui.core.runtime.parallel import own_share

# More threads are given up while they have lost the time of this many rounds. Each round on one pays a share back.
_MOST_LOST_ROUNDS, _PAID_BACK = 3, 0.15


def may_have_own_team() -> bool:
    """Whether this is a script's thread that may have run LightGBM. A second thread's team is then half as fast.

    A forked process cannot use the team that it inherited.
    """
    is_main = threading.current_thread() is threading.main_thread() and multiprocessing.parent_process() is None
    return is_main and "lightgbm" in sys.modules


@dataclass
class Pace:
    """Gives each round the free cores, unless they have proved slower than one, as they do on a busy machine."""

    booster: Any
    threads: int
    # The time of the last round on one thread, and what the rounds on several have lost against that.
    alone: float = 0.0
    lost: float = 0.0

    def add_round(self) -> bool:
        threads = own_share() if self.alone and self.lost < _MOST_LOST_ROUNDS * self.alone else 1
        if threads != self.threads:
            self.booster.reset_parameter({"num_threads": threads})
        started, self.threads = time.perf_counter(), threads
        has_nothing_to_split: bool = self.booster.update()
        seconds = time.perf_counter() - started
        if threads == 1:
            self.alone, self.lost = seconds, self.lost - _PAID_BACK * seconds
        else:
            self.lost += seconds - self.alone
        return has_nothing_to_split
