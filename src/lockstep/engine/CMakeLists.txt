lockstep_layer(engine
  SOURCES compiled_fixes.cpp devices.cpp diagnosis.cpp simulation.cpp skin_tuner.cpp
  USES lockstep_backend)
