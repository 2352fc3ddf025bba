# Fails if OBJECT, which is built for a wider instruction set, defines a function that the linker could hand to other
# callers. Its one way in is the table named TABLE.

execute_process(COMMAND ${NM} --defined-only --extern-only --demangle ${OBJECT}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "${TABLE}")
  message(FATAL_ERROR "${OBJECT} does not define ${TABLE}")
endif()
string(REGEX MATCHALL "[0-9a-f]+ [TWi] [^\n]*" functions "${symbols}")
if(functions)
  list(JOIN functions "\n" functions)
  message(FATAL_ERROR "Make these LOCKSTEP_INLINE, or move them to an unnamed namespace:\n${functions}")
endif()
