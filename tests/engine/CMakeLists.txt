find_path(MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
# Static where possible, so that the binary can be copied to a machine with a GPU and without these.
find_library(MPFR_STATIC_LIBRARY NAMES libmpfr.a mpfr REQUIRED)
find_library(GMP_STATIC_LIBRARY NAMES libgmp.a gmp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(engine_tests ${sources})
target_include_directories(engine_tests SYSTEM PRIVATE ${MPFR_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR})
target_link_libraries(engine_tests
  PRIVATE lockstep_engine GTest::gmock lockstep_test_main ${MPFR_STATIC_LIBRARY} ${GMP_STATIC_LIBRARY})
# The time of these tests goes to the engine and to MPFR, so optimising them further only slows the build.
target_compile_options(engine_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
if(LOCKSTEP_HAS_CUDA)
  target_sources(engine_tests PRIVATE device_arithmetic_test.cu)
endif()
lockstep_compile_in_batches(engine_tests)
gtest_discover_tests(engine_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

# Other builds leave the standard library's small functions out of line.
if(LOCKSTEP_X86 AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT LOCKSTEP_SANITIZE)
  foreach(set Avx2 Avx512)
    string(TOLOWER ${set} name)
    add_test(NAME KernelObjects.ExportNoFunction/${name}
      COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJECT=$<TARGET_OBJECTS:lockstep_kernels_${name}>
        -DTABLE=k${set}Kernels -P ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.cmake)
  endforeach()
endif()
