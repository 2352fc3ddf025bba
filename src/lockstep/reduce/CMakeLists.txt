include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_package(Threads REQUIRED)

add_library(lockstep_reduce STATIC
  c_api.cpp
  instruction_set.cpp
  request.cpp
  serialise.cpp
  host/execution.cpp
  host/masked_set.cpp
  host/phasor_sums.cpp
  host/reduction.cpp)
add_library(lockstep::reduce ALIAS lockstep_reduce)
set_target_properties(lockstep_reduce PROPERTIES EXPORT_NAME reduce)
target_include_directories(lockstep_reduce PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(lockstep_reduce PUBLIC cxx_std_20)
target_link_libraries(lockstep_reduce PRIVATE Threads::Threads)

# A project in C or Fortran alone does not link the C++ runtime by itself.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
foreach(library IN LISTS cxx_runtime)
  target_link_libraries(lockstep_reduce INTERFACE $<INSTALL_INTERFACE:${library}>)
endforeach()

function(add_vector_kernels set)
  add_library(lockstep_reduce_${set} OBJECT host/condense.cpp host/phasor_run.cpp)
  target_include_directories(lockstep_reduce_${set} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(lockstep_reduce_${set} PRIVATE LOCKSTEP_REDUCE_INSTRUCTION_SET=${set})
  target_compile_options(lockstep_reduce_${set} PRIVATE ${ARGN})
  target_sources(lockstep_reduce PRIVATE $<TARGET_OBJECTS:lockstep_reduce_${set}>)
endfunction()

add_vector_kernels(portable)
if(LOCKSTEP_X86)
  add_vector_kernels(avx2 ${LOCKSTEP_AVX2_FLAGS})
  add_vector_kernels(avx512 ${LOCKSTEP_AVX512_FLAGS})
endif()

if(LOCKSTEP_HAS_CUDA)
  target_sources(lockstep_reduce PRIVATE
    cuda/masked_set.cu cuda/phasor_sums.cu cuda/plan.cpp cuda/reduction.cu cuda/workspace.cpp)
  target_link_libraries(lockstep_reduce PRIVATE CUDA::cudart_static)
else()
  target_sources(lockstep_reduce PRIVATE without_cuda.cpp)
endif()

set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/lockstep/reduce)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
configure_package_config_file(${PROJECT_SOURCE_DIR}/cmake/lockstepConfig.cmake.in lockstepConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(lockstepConfigVersion.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS lockstep_reduce EXPORT lockstepTargets COMPONENT reduce)
install(EXPORT lockstepTargets NAMESPACE lockstep:: DESTINATION ${package_dir} COMPONENT reduce)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lockstepConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/lockstepConfigVersion.cmake
  DESTINATION ${package_dir} COMPONENT reduce)
install(FILES accumulator.hpp collective.cuh device.hpp host_options.hpp instruction_set.hpp mpi.hpp reduce.h
  reduce.hpp serialise.hpp views.hpp
  DESTINATION ${header_dir} COMPONENT reduce)
install(FILES detail/describe.hpp detail/encoding.hpp detail/limbs.hpp detail/request.hpp detail/rounding.hpp
  detail/warp.cuh
  DESTINATION ${header_dir}/detail COMPONENT reduce)
