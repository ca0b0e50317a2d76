"""When memory runs out, the job fails and the work stays."""

from dataclasses import dataclass

import numpy as np
import pytest

from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core.runtime import memory


@dataclass(frozen=True, kw_only=True)
class Greedy(ZeroR):
    def _fit(self, data):
        return np.empty(2**57)


@pytest.fixture
def worked(user):
    user.open_sample("credit-g")
    user.go_to("Classify")
    user.run("c45")
    return user


def test_a_run_that_runs_out_of_memory_fails_alone(worked):
    worked.tab.editor.set_algorithm(Greedy())
    worked.press("Start")
    assert "not enough memory" in worked.sees()
    assert "70.5%" in worked.sees()
    assert worked.run("zeror").to_dict()["accuracy"] == 0.7


def test_a_file_that_would_not_fit_leaves_the_work_open(worked, tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(2**26)
    monkeypatch.setattr(memory, "room", lambda reusable=0: memory.RESERVE + 2**25)
    worked.drop(tmp_path / "big.csv")
    assert "needs at least 64 MB of memory, and 32 MB is free" in worked.window.notice.text
    assert (len(worked.session.data), len(worked.session.runs.all)) == (1000, 1)
