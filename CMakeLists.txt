cmake_minimum_required(VERSION 3.22)
project(lockstep VERSION 0.1.0 LANGUAGES C CXX)

option(LOCKSTEP_ENGINE "Build the engine; OFF builds lockstep::reduce alone" ON)
option(LOCKSTEP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_BENCHMARKS "Build the benchmark of lockstep::reduce" OFF)
option(LOCKSTEP_FUZZ "Instrument the code for libFuzzer, and build tests/fuzz; needs clang" OFF)
option(LOCKSTEP_BATCHES "Compile small files in batches; OFF makes an edit quicker and a whole build slower" ON)
set(LOCKSTEP_CUDA AUTO CACHE STRING "Build the CUDA code: AUTO, ON or OFF")
set(LOCKSTEP_MPI AUTO CACHE STRING "Build the module for MPI ranks: AUTO, ON or OFF")
set(LOCKSTEP_PYTHON AUTO CACHE STRING "Build the Python module: AUTO, ON or OFF")
set(LOCKSTEP_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined")

include(cmake/Toolchain.cmake)

add_subdirectory(src/lockstep/reduce)
if(LOCKSTEP_ENGINE)
  include(cmake/Dependencies.cmake)
  add_subdirectory(src/lockstep)
endif()

if(LOCKSTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(LOCKSTEP_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

if(LOCKSTEP_BENCHMARKS)
  add_subdirectory(benchmarks/reduce)
endif()
