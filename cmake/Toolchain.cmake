# Languages, floating-point rules and instruction sets, shared by every target.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(LOCKSTEP_HAS_CUDA OFF)
if(LOCKSTEP_CUDA)
  include(CheckLanguage)
  if(NOT DEFINED ENV{CUDA_PATH})
    # NVIDIA's installer leaves nvcc off PATH.
    set(ENV{CUDA_PATH} /usr/local/cuda)
  endif()
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
  endif()
  if(CMAKE_CUDA_COMPILER AND NOT nvcc_version MATCHES "release ([0-9]|1[01])\\.")
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # Machine code for Turing, Ampere with Ada, and Hopper; later cards compile the PTX.
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    if(NOT DEFINED CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
      # CMake knows this flag only from 3.25.2 on.
      set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
      set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_STANDARD_REQUIRED ON)
    # The static runtime opens the driver on first use, so the binary starts without one.
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    set(LOCKSTEP_HAS_CUDA ON)
  elseif(NOT LOCKSTEP_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "LOCKSTEP_CUDA is ON, but no nvcc of CUDA 12 or later was found")
  else()
    message(STATUS "Building without CUDA, because no nvcc of CUDA 12 or later was found")
  endif()
endif()

# Equal bits everywhere need every rounding to be written in the source: no compiler may fuse or reorder.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-semantic-interposition;-Wall;-Wextra;-Wno-psabi>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>")

# Nested aggregates are filled from flat lists of fields. This must come after -Wall, which turns the warning on again.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-missing-braces>)

if(LOCKSTEP_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=${LOCKSTEP_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  add_link_options(-fsanitize=${LOCKSTEP_SANITIZE})
endif()

# Small files spend most of their compile time on the same headers and templates, so those of one folder are compiled
# in batches. Names in unnamed namespaces must therefore be unique within a folder.
function(lockstep_compile_in_batches target)
  set(files_per_batch 10)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LOCKSTEP_BATCHES} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\.cpp$")
  foreach(source IN LISTS sources)
    get_filename_component(path ${source} ABSOLUTE)
    get_filename_component(folder ${path} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    list(APPEND in_${folder} ${source})
    list(LENGTH in_${folder} count)
    math(EXPR batch "(${count} - 1) / ${files_per_batch}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${batch})
  endforeach()
endfunction()

# For a target with many batches. clang-tidy reads them without this, so it still finds a missing include.
function(lockstep_precompile_headers target)
  if(LOCKSTEP_BATCHES)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
      <numeric> <optional> <set> <span> <string> <variant> <vector> <fmt/core.h> ${ARGN})
  endif()
endfunction()

# Flags for the translation units that are chosen at run time.
set(LOCKSTEP_X86 OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(LOCKSTEP_X86 ON)
  set(LOCKSTEP_AVX2_FLAGS -mavx2 -mfma -mpopcnt)
  set(LOCKSTEP_AVX512_FLAGS ${LOCKSTEP_AVX2_FLAGS} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
endif()
