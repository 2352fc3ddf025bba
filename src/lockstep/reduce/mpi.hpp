// Exact sums over MPI ranks. This header is all there is to it, so it serves whichever MPI the caller links.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstring>
#include <span>

#include "lockstep/reduce/accumulator.hpp"

namespace lockstep::reduce {

namespace detail {

template <class Sum>
void merge_for_mpi(void* in, void* in_out, int* count, MPI_Datatype* /*type*/) {
  // MPI's own buffers need not be aligned.
  for (std::size_t at = 0; at < static_cast<std::size_t>(*count) * sizeof(Sum); at += sizeof(Sum)) {
    Sum one;
    Sum total;
    std::memcpy(&one, static_cast<const char*>(in) + at, sizeof one);
    std::memcpy(&total, static_cast<const char*>(in_out) + at, sizeof total);
    total.merge(one);
    std::memcpy(static_cast<char*>(in_out) + at, &total, sizeof total);
  }
}

}  // namespace detail

/// The datatype of an Accumulator or a ProductAccumulator, between ranks of one byte order. It is made at the first
/// call, which must follow MPI_Init, and lasts until MPI_Finalize.
template <class Sum>
MPI_Datatype mpi_type() {
  static MPI_Datatype type = [] {
    MPI_Datatype made;
    MPI_Type_contiguous(static_cast<int>(sizeof(Sum)), MPI_BYTE, &made);
    MPI_Type_commit(&made);
    return made;
  }();
  return type;
}

/// The operation that merges that datatype, for any of MPI's reductions and scans. It lasts as long.
template <class Sum>
MPI_Op mpi_merge() {
  static MPI_Op operation = [] {
    MPI_Op made;
    MPI_Op_create(detail::merge_for_mpi<Sum>, 1, &made);
    return made;
  }();
  return operation;
}

/// Replaces each sum by the total over the ranks. Returns MPI's error code.
template <int Factors, std::size_t Extent>
int all_reduce(std::span<BasicAccumulator<Factors>, Extent> sums, MPI_Comm communicator) {
  using Sum = BasicAccumulator<Factors>;
  return MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), mpi_type<Sum>(), mpi_merge<Sum>(),
                       communicator);
}

template <int Factors>
int all_reduce(BasicAccumulator<Factors>& sum, MPI_Comm communicator) {
  return all_reduce(std::span(&sum, 1), communicator);
}

}  // namespace lockstep::reduce
