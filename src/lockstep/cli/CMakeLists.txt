add_executable(lockstep check.cpp command_line.cpp convert.cpp diff.cpp info.cpp main.cpp)
target_sources(lockstep PRIVATE branches.cpp durations.cpp replay.cpp resume.cpp verify.cpp)
target_link_libraries(lockstep PRIVATE lockstep_script lockstep_sweep lockstep_network CLI11::CLI11)
# Parsing flags is never hot, and optimising CLI11 is the slowest step of the front end's build.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

target_sources(lockstep PRIVATE python_launcher.cpp render.cpp)
install(TARGETS lockstep COMPONENT program)
