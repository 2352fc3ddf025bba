import os
import tempfile


def pytest_configure(config):
    # Open MPI removes its folder as it ends, which can fail an `lmp` or `mpirun` that another suite is just starting.
    folder = tempfile.TemporaryDirectory(prefix="mpi-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    os.environ["OMPI_MCA_orte_tmpdir_base"] = folder.name  # noqa: SIM112 (Open MPI spells it so)
