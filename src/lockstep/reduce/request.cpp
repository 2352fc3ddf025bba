#include "lockstep/reduce/detail/request.hpp"

#include <cstdint>
#include <stdexcept>

namespace lockstep::reduce::detail {
namespace {

// Larger counts and offsets are negative numbers gone astray, and would overflow as byte offsets.
constexpr std::size_t kLargest = std::size_t{1} << 59;

bool product_fits(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  return a <= kLargest && b <= kLargest && !__builtin_mul_overflow(a, b, &product) && product <= kLargest;
}

std::size_t magnitude(std::ptrdiff_t stride) {
  return stride < 0 ? 0 - static_cast<std::size_t>(stride) : static_cast<std::size_t>(stride);
}

void check_pointer(const void* pointer, std::size_t alignment, const char* if_null) {
  require(pointer != nullptr, if_null);
  require((reinterpret_cast<std::uintptr_t>(pointer) & (alignment - 1)) == 0, "a pointer is not aligned for its type");
}

void check_arrays(const Arrays& arrays, Precision precision) {
  require(arrays.components >= 1 && arrays.components <= kMaxComponents, "there must be 1 to 4 components");
  require(product_fits(arrays.length, magnitude(arrays.stride)), "a length or a stride is out of range");
  if (arrays.length == 0) return;
  for (int k = 0; k < arrays.components; ++k) check_pointer(arrays.data[k], size_of(precision), "an array is null");
}

void check_mask(const Selection& mask, std::size_t length) {
  require(mask.length == length, "the mask and the arrays differ in length");
  if (length != 0) check_pointer(mask.words, alignof(std::int32_t), "the mask is null");
}

}  // namespace

void require(bool condition, const char* problem) {
  if (!condition) throw std::invalid_argument(problem);
}

void check(const Reduction& job) {
  require(product_fits(job.count, job.pitch), "a count or a pitch is out of range");
  if (job.count == 0) return;
  check_arrays(job.x, job.precision);
  if (job.terms == Terms::products || job.terms == Terms::conjugate_products) {
    require(job.x.length == job.y.length, "the two vectors differ in length");
    check_arrays(job.y, job.precision);
  }
  if (job.masked) {
    check_mask(job.mask, job.x.length);
    check_pointer(job.selected, alignof(std::uint64_t), "the pointer for the count is null");
  }
  const bool accumulates = job.finish == Finish::into_accumulator || job.finish == Finish::into_product_accumulator;
  check_pointer(job.result, accumulates ? alignof(std::int64_t) : size_of(job.precision), "the result is null");
}

void check(const MaskedSet& job) {
  check_arrays(job.target, job.precision);
  check_mask(job.mask, job.target.length);
  require(job.target.stride != 0 || job.target.length <= 1, "an array that is written needs a nonzero stride");
  require(job.chosen >> job.target.components == 0, "a chosen component does not exist");
  check_pointer(job.values, size_of(job.precision), "the new values are null");
}

void check(const PhasorSums& job) {
  const std::size_t real = size_of(job.precision);
  check_arrays(job.positions, job.precision);
  check_arrays(job.directions, job.precision);
  require(product_fits(job.groups, job.directions.length), "the number of groups is out of range");
  if (job.groups == 0 || job.directions.length == 0) return;
  if (job.groups > 1 || job.group_offsets != nullptr) {
    check_pointer(job.group_offsets, alignof(std::uint64_t), "the group offsets are null");
  }
  if (job.weights != nullptr) check_pointer(job.weights, real, "the weights are null");
  check_pointer(job.result, real, "the result is null");
}

Arrays adjacent_arrays(Precision precision, const void* data, int components, std::size_t length,
                       std::ptrdiff_t stride) {
  require(magnitude(stride) <= kLargest, "a stride is out of range");
  Arrays arrays{{}, components, length, stride * components};
  if (data == nullptr || length == 0) return arrays;
  for (int k = 0; k < components; ++k) arrays.data[k] = static_cast<const char*>(data) + k * size_of(precision);
  return arrays;
}

Reduction make_reduction(Precision precision, Terms terms, Finish finish, const Arrays& x, void* result) {
  return {precision, terms, finish, x, {}, 1, 0, false, {}, result, nullptr};
}

Reduction with_factor(Reduction job, const Arrays& y) {
  job.y = y;
  return job;
}

Reduction with_mask(Reduction job, const Selection& mask, std::uint64_t* selected) {
  job.masked = true;
  job.mask = mask;
  job.selected = selected;
  return job;
}

Reduction with_batch(Reduction job, std::size_t count, std::size_t pitch) {
  require(pitch >= job.x.length, "the pitch, or leading dimension, is less than the length of a vector");
  require(pitch <= kLargest, "the pitch is out of range");
  job.count = count;
  // Empty vectors may sit at a null pointer, which must not be advanced.
  job.pitch = job.x.length == 0 ? 0 : pitch * job.x.components;
  return job;
}

Reduction flattened(Reduction job) {
  if (job.terms == Terms::squares && job.x.components == 2 && job.x.stride == 2) {
    job.x = {{job.x.data[0]}, 1, 2 * job.x.length, 1};
  }
  return job;
}

}  // namespace lockstep::reduce::detail
