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

lockstep_compile_in_batches(reduce_tests)
gtest_discover_tests(reduce_tests TEST_PREFIX reduce. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME reduce.install
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component reduce --prefix ${prefix})
set_tests_properties(reduce.install PROPERTIES FIXTURES_SETUP reduce_installed)

# Builds and runs consumer.<extension> against the installed package. Further arguments go to its configuration.
function(add_consumer_test extension languages)
  if(LOCKSTEP_SANITIZE)
    list(APPEND ARGN -DCMAKE_EXE_LINKER_FLAGS=-fsanitize=${LOCKSTEP_SANITIZE})
  endif()
  add_test(NAME reduce.consumer.${extension}
    COMMAND ${CMAKE_CTEST_COMMAND}
      --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${CMAKE_CURRENT_BINARY_DIR}/consumer-${extension}
      --build-generator ${CMAKE_GENERATOR}
      --build-options -DCMAKE_PREFIX_PATH=${prefix} "-DLANGUAGES=${languages}" -DSOURCE=consumer.${extension} ${ARGN}
      --test-command consumer)
  set_tests_properties(reduce.consumer.${extension} PROPERTIES FIXTURES_REQUIRED reduce_installed)
endfunction()

add_consumer_test(cpp CXX -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
add_consumer_test(c C -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER})

# CMake looks for threads with a C or C++ compiler, so the other languages come with one.
find_program(FORTRAN_COMPILER NAMES gfortran flang ifx)
if(FORTRAN_COMPILER)
  add_consumer_test(f90 C$<SEMICOLON>Fortran -DCMAKE_Fortran_COMPILER=${FORTRAN_COMPILER})
else()
  add_test(NAME reduce.consumer.f90 COMMAND ${CMAKE_COMMAND} -E echo "no Fortran compiler")
  set_tests_properties(reduce.consumer.f90 PROPERTIES SKIP_REGULAR_EXPRESSION "no Fortran compiler")
endif()
if(LOCKSTEP_HAS_CUDA)
  add_consumer_test(cu CXX$<SEMICOLON>CUDA -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER} -DCMAKE_CUDA_ARCHITECTURES=75-real)
endif()
