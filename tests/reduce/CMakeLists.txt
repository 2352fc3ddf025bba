# CMake before 3.25.2 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

find_path(MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

add_executable(reduce_tests
  accumulator_test.cpp
  batch_test.cpp
  c_api_test.cpp
  components_test.cpp
  hard_cases_test.cpp
  phasor_test.cpp
  vector_test.cpp
  support/case_file.cpp
  support/oracle.cpp
  support/samples.cpp
  support/site.cpp)
target_include_directories(reduce_tests PRIVATE . ${MPFR_INCLUDE_DIR})
target_compile_definitions(reduce_tests PRIVATE LOCKSTEP_DEFAULT_SHARED="${PROJECT_SOURCE_DIR}/../shared")
# The time of these tests goes to the library and to MPFR, so optimising them further only slows the build.
target_compile_options(reduce_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
target_link_libraries(reduce_tests PRIVATE lockstep::reduce GTest::gtest_main ${MPFR_LIBRARY} ${GMP_LIBRARY})

if(LOCKSTEP_HAS_CUDA)
  target_sources(reduce_tests PRIVATE collective_test.cpp stream_test.cpp support/user_kernels.cu)
  target_compile_definitions(reduce_tests PRIVATE LOCKSTEP_TEST_CUDA)
  target_link_libraries(reduce_tests PRIVATE CUDA::cudart_static)
endif()

gtest_discover_tests(reduce_tests TEST_PREFIX reduce. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
