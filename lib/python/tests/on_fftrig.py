"""A pytest plug-in that runs SciPy's own tests on the back end, and counts what it took:

python -m pytest -p on_fftrig --pyargs scipy.fft
"""

from collections import Counter

import pytest
import scipy.fft

import fftrig

calls = Counter()


class Counting:
    __ua_domain__ = fftrig.scipy_backend.__ua_domain__

    @staticmethod
    def __ua_function__(method, args, kwargs):
        result = fftrig.scipy_backend.__ua_function__(method, args, kwargs)
        calls["declined" if result is NotImplemented else "ran"] += 1
        return result


@pytest.fixture(autouse=True)
def _on_the_back_end():
    """`set_backend` would leave out the threads that a test starts."""
    scipy.fft.register_backend("scipy")
    scipy.fft.set_global_backend(Counting)
    yield
    scipy.fft.set_global_backend("scipy", try_last=True)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"fftrig ran {calls['ran']} calls and declined {calls['declined']}")
