from contextlib import ExitStack

from threadpoolctl import threadpool_limits

from galaxy_gui.core import blas


def _threads():
    return {library["num_threads"] for library in blas._libraries().select(user_api="blas").info()}


def test_the_limit_lasts_until_the_last_of_overlapping_users_leaves():
    with threadpool_limits(2, "blas"), ExitStack() as first, ExitStack() as second:
        first.enter_context(blas.one_thread())
        second.enter_context(blas.one_thread())
        first.close()
        assert _threads() == {1}
        second.close()
        assert _threads() == {2}
