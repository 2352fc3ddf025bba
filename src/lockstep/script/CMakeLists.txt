lockstep_layer(script
  SOURCES arguments.cpp checker.cpp condition.cpp control_flow.cpp formula.cpp groups.cpp interpreter.cpp operators.cpp
          quantities.cpp registry.cpp session.cpp source.cpp suggestion.cpp thermo.cpp variables.cpp words.cpp
          workspace.cpp
          commands/atoms.cpp commands/box.cpp commands/fixes.cpp commands/force_field.cpp commands/hints.cpp
          commands/language.cpp commands/output.cpp commands/run.cpp commands/velocity.cpp
  USES lockstep_engine lockstep_io)
set_source_files_properties(interpreter.cpp PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")
