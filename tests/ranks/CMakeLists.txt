lockstep_add_pytest(ranks)

if(NOT TARGET lockstep_mpi)
  return()
endif()
find_package(MPI REQUIRED COMPONENTS CXX)
add_executable(reduce_mpi_test reduce_mpi_test.cpp)
target_link_libraries(reduce_mpi_test PRIVATE lockstep::reduce MPI::MPI_CXX)
