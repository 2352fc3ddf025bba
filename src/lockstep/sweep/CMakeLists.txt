lockstep_layer(sweep
  SOURCES combinations.cpp outside_files.cpp script_check.cpp shares.cpp summary.cpp sweep.cpp sweep_checkpoint.cpp
  USES lockstep_script)
