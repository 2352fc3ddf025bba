lockstep_layer(script USES lockstep_engine lockstep_io)
set_source_files_properties(interpreter.cpp PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")
