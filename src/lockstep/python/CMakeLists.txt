# The Python package: python/lockstep with the module lockstep._core. Without the module it still serves `lockstep plot`.
set(package ${PROJECT_SOURCE_DIR}/python/lockstep)
set(staged ${PROJECT_BINARY_DIR}/python/lockstep)

# With <build>/python on PYTHONPATH, the package can be used and edited in place.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${package} ${package}/[a-z]* ${package}/_[a-z]* ${package}/*.py)
file(MAKE_DIRECTORY ${staged})
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${package}/${entry} ${staged}/${entry} SYMBOLIC)
endforeach()

# A wheel has the package at its root, and pip moves its scripts to the environment's bin folder.
if(NOT DEFINED SKBUILD_SCRIPTS_DIR)
  set(SKBUILD_SCRIPTS_DIR ../scripts)
endif()
install(TARGETS lockstep DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel EXCLUDE_FROM_ALL)
install(DIRECTORY ${package} DESTINATION . COMPONENT wheel EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${package} DESTINATION lib/lockstep/python COMPONENT python PATTERN __pycache__ EXCLUDE)

if(NOT LOCKSTEP_PYTHON)
  return()
endif()
if(NOT DEFINED Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 3.1 QUIET CONFIG)
endif()
if(NOT nanobind_FOUND)
  set(needs "Python 3.10 or later with its headers (python3-dev), and nanobind (pip install nanobind)")
  if(LOCKSTEP_PYTHON STREQUAL "AUTO")
    message(STATUS "Building without the Python module, which needs ${needs}")
    return()
  endif()
  message(FATAL_ERROR "The Python module needs ${needs}")
endif()

nanobind_add_module(lockstep_python NOMINSIZE PROTECT_STACK NB_SUPPRESS_WARNINGS
  arrays.cpp engine.cpp loading.cpp module.cpp reductions.cpp watch.cpp)
set_target_properties(lockstep_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${staged}>)
target_link_libraries(lockstep_python PRIVATE lockstep_script)
# Other modules of the process have their own CUDA runtime, zlib or fmt, which ours must neither use nor replace.
target_link_options(lockstep_python PRIVATE LINKER:--exclude-libs,ALL)
if(LOCKSTEP_HAS_CUDA)
  target_compile_definitions(lockstep_python PRIVATE LOCKSTEP_HAS_CUDA)
endif()
lockstep_compile_in_batches(lockstep_python)

# The time goes into the engine, so optimising the bindings further only slows the build.
get_target_property(runtime lockstep_python LINK_LIBRARIES)
list(FILTER runtime INCLUDE REGEX "^nanobind")
set_target_properties(${runtime} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(${runtime} PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(lockstep_python PRIVATE $<$<CONFIG:Release>:-O1>)

install(TARGETS lockstep_python DESTINATION lockstep COMPONENT wheel EXCLUDE_FROM_ALL)
install(TARGETS lockstep_python DESTINATION lib/lockstep/python/lockstep COMPONENT python)
