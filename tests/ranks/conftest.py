import sys
from pathlib import Path

import pytest

# The cases that use every style, and the comparison of folders.
sys.path.append(str(Path(__file__).parents[1] / "kills"))


@pytest.fixture(autouse=True)
def _needs_mpi():
    from launching import MODULE, MPIRUN

    if MPIRUN is None or not MODULE.exists():
        pytest.skip("needs mpirun, and a build with MPI")
