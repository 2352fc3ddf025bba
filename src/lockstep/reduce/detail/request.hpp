// Calls with their types erased. The C++ and C interfaces build these, and the host and device back ends run them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep::reduce::detail {

inline constexpr int kMaxComponents = 4;

enum class Precision { float32, float64 };

constexpr std::size_t size_of(Precision precision) { return precision == Precision::float32 ? 4 : 8; }

/// Up to four arrays of reals with one stride. A complex vector is two of them.
struct Arrays {
  const void* data[kMaxComponents];
  int components;
  std::size_t length;
  std::ptrdiff_t stride;  // in reals
};

struct Selection {
  const std::int32_t* words;
  std::size_t length;
  std::int32_t bits;
};

enum class Terms {
  values,              // a sum for each component
  squares,             // one sum over all components
  products,            // x * y, real or complex
  conjugate_products,  // conj(x) * y
};

enum class Finish { sum, mean, root, add_to_result, into_accumulator, into_product_accumulator };

struct Reduction {
  Precision precision;
  Terms terms;
  Finish finish;
  Arrays x;
  Arrays y;
  std::size_t count;  // vectors in the batch
  std::size_t pitch;  // between them, in reals
  bool masked;
  Selection mask;
  void* result;
  std::uint64_t* selected;
};

constexpr int sums_per_vector(const Reduction& job) { return job.terms == Terms::squares ? 1 : job.x.components; }

struct MaskedSet {
  Precision precision;
  Arrays target;
  Selection mask;
  const void* values;
  unsigned chosen;  // bit k: set component k
};

struct PhasorSums {
  Precision precision;
  Arrays positions;
  Arrays directions;
  const std::uint64_t* group_offsets;  // null: one group
  std::size_t groups;
  const void* weights;  // null: all ones
  void* result;
};

/// Elements of `components` adjacent reals, `stride` elements apart.
Arrays adjacent_arrays(Precision precision, const void* data, int components, std::size_t length,
                       std::ptrdiff_t stride);

/// Each throws std::invalid_argument if the call is malformed.
void require(bool condition, const char* problem);
void check(const Reduction& job);
void check(const MaskedSet& job);
void check(const PhasorSums& job);

Reduction make_reduction(Precision precision, Terms terms, Finish finish, const Arrays& x, void* result);
Reduction with_factor(Reduction job, const Arrays& y);
Reduction with_mask(Reduction job, const Selection& mask, std::uint64_t* selected);
/// `pitch` is in elements.
Reduction with_batch(Reduction job, std::size_t count, std::size_t pitch);

/// The same job, with the squares of a contiguous complex vector taken as those of one real vector.
Reduction flattened(Reduction job);

}  // namespace lockstep::reduce::detail
