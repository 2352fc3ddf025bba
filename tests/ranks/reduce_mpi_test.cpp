// Prints sums that are split over the ranks, in hexadecimal. test_ranks_library.py knows their exact values.

#include <array>
#include <cmath>
#include <cstdio>

#include "lockstep/reduce/mpi.hpp"

int main() {
  using namespace lockstep::reduce;
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  std::array<Accumulator, 2> sums{};
  ProductAccumulator squares{};
  for (int at = rank; at < 3000; at += size) {
    // Large terms cancel, and leave the small ones that a plain sum would lose.
    const double term = at % 3 == 2 ? 1.0 / at : std::ldexp(at % 3 == 0 ? 1 : -1, at / 3 % 400);
    sums[0].add(term);
    sums[1].add(-3 * term);
    squares.add_product(term, term);
  }
  Accumulator on_first{};
  MPI_Reduce(sums.data(), &on_first, 1, mpi_type<Accumulator>(), mpi_merge<Accumulator>(), 0, MPI_COMM_WORLD);
  const int status = all_reduce(std::span(sums), MPI_COMM_WORLD) | all_reduce(squares, MPI_COMM_WORLD);
  std::printf("%a %a %a %a\n", sums[0].round(), sums[1].round(), squares.round(), on_first.round());
  MPI_Finalize();
  return status;
}
