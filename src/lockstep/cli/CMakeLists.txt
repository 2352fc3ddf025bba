file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lockstep ${sources})
target_link_libraries(lockstep PRIVATE lockstep_script lockstep_sweep lockstep_network CLI11::CLI11)
# Nothing here is hot, and optimising CLI11 is the slowest step of the front end's build.
target_compile_options(lockstep PRIVATE -O0)
lockstep_compile_in_batches(lockstep)
install(TARGETS lockstep COMPONENT program)
