"""The ``lockstep plot`` command, which draws logs and the files of averaging fixes."""
