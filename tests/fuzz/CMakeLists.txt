file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lockstep_fuzz ${sources})
target_link_libraries(lockstep_fuzz PRIVATE lockstep_script lockstep_network)
target_link_options(lockstep_fuzz PRIVATE -fsanitize=fuzzer)
lockstep_compile_in_batches(lockstep_fuzz)

# Coverage of the loops over atoms would only slow the search.
foreach(layer numerics physics model engine io script network)
  target_compile_options(lockstep_${layer} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

# Sanitizing the inlined vector kernels is slow. The targets run one set, whose addresses are checked.
if(LOCKSTEP_X86)
  target_compile_options(lockstep_kernels_avx2 PRIVATE -fno-sanitize=undefined)
  target_compile_options(lockstep_kernels_avx512 PRIVATE -fno-sanitize=all)
  target_compile_options(lockstep_kernels_portable PRIVATE -fno-sanitize=all)
endif()
