find_path(OPENBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas REQUIRED)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)

add_executable(reduce_host_benchmark host_benchmark.cpp plain_sum.cpp)
target_include_directories(reduce_host_benchmark PRIVATE ${OPENBLAS_INCLUDE_DIR})
target_link_libraries(reduce_host_benchmark PRIVATE lockstep::reduce ${OPENBLAS_LIBRARY})

if(LOCKSTEP_HAS_CUDA)
  add_executable(reduce_device_benchmark device_benchmark.cu peers.cu)
  target_link_libraries(reduce_device_benchmark PRIVATE lockstep::reduce CUDA::cublas)
endif()
