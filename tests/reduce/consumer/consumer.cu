// The installed headers must suit a user's kernel with none of this project's compiler flags.
#include <lockstep/reduce/collective.cuh>

namespace reduce = lockstep::reduce;

__global__ void block_total(const double* x, double* result) {
  __shared__ reduce::Accumulator sum;
  reduce::block_clear(sum);
  reduce::block_add(sum, x[threadIdx.x]);
  *result = reduce::block_round(sum);
}

int main() {
  reduce::ProductAccumulator squares{};
  squares.add_product(3, 3);
  squares.add_product(4, 4);
  return squares.round_sqrt() == 5 ? 0 : 1;
}
