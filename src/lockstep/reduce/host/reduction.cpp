// Reductions on the host. The first pass is exact wherever a block's terms fit a window, and elsewhere keeps a bound
// on what it drops. Only if that bound leaves the rounding open does a second, wholly exact pass follow.
#include <algorithm>
#include <mutex>

#include "lockstep/reduce/detail/finish.hpp"
#include "lockstep/reduce/host/add_block.hpp"
#include "lockstep/reduce/host/execution.hpp"
#include "lockstep/reduce/reduce.hpp"

namespace lockstep::reduce {
namespace detail {
namespace {

/// The sums of part of one vector.
template <int Factors>
struct Partial {
  explicit Partial(int count) : sums(count) {
    std::fill_n(sum, sums, Limbs<Factors>{});
    std::fill_n(error, sums, kNoError);
  }

  void merge(const Partial& other) {
    for (int k = 0; k < sums; ++k) {
      add_limbs(sum[k], other.sum[k]);
      error[k] = std::max(error[k], other.error[k]);
    }
    elements += other.elements;
  }

  int sums;
  Limbs<Factors> sum[kMaxComponents];
  int error[kMaxComponents];  // as `add_block` returns it
  Guess guess[kMaxComponents] = {};
  std::uint64_t elements = 0;
};

/// One pass over one vector of the batch.
template <class Real, int Factors>
class Pass {
 public:
  Pass(const Reduction& job, std::size_t vector, InstructionSet set, Accuracy accuracy)
      : job_(job), offset_(static_cast<std::ptrdiff_t>(vector * job.pitch)), set_(set), accuracy_(accuracy) {}

  void add_range(Partial<Factors>& partial, std::size_t begin, std::size_t end) const {
    for (std::size_t first = begin; first < end; first += kBlockLength) {
      const Range range{first, std::min(kBlockLength, end - first)};
      if constexpr (Factors == 1) {
        add_values(partial, range);
      } else if (job_.terms == Terms::squares) {
        add_squares(partial, range);
      } else {
        add_products(partial, range);
      }
    }
  }

 private:
  struct Range {
    std::size_t first;
    std::size_t length;
  };
  struct alignas(64) Buffer {
    Real values[kBlockLength];
  };

  const Real* start(const Arrays& arrays, int component, Range range) const {
    return static_cast<const Real*>(arrays.data[component]) + offset_ +
           static_cast<std::ptrdiff_t>(range.first) * arrays.stride;
  }

  /// The block where it lies, if that is contiguous, or else a copy.
  const Real* contiguous(const Arrays& arrays, int component, Range range, Buffer& buffer) const {
    const Real* from = start(arrays, component, range);
    const std::ptrdiff_t stride = arrays.stride;
    if (stride == 1) return from;
    for (std::size_t i = 0; i < range.length; ++i) buffer.values[i] = from[static_cast<std::ptrdiff_t>(i) * stride];
    return buffer.values;
  }

  std::size_t copy_selected(int component, Range range, Buffer& buffer) const {
    const Real* from = start(job_.x, component, range);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < range.length; ++i) {
      buffer.values[kept] = from[static_cast<std::ptrdiff_t>(i) * job_.x.stride];
      kept += (job_.mask.words[range.first + i] & job_.mask.bits) != 0 ? 1 : 0;
    }
    return kept;
  }

  template <BlockTerms Kind>
  void add(Partial<Factors>& partial, int k, const Real* x, const Real* y, std::size_t length) const {
    const int error = add_block<Kind>(partial.sum[k], x, y, length, set_, accuracy_, partial.guess[k]);
    partial.error[k] = std::max(partial.error[k], error);
  }

  void add_values(Partial<Factors>& partial, Range range) const {
    Buffer buffer;
    std::size_t length = range.length;
    for (int k = 0; k < job_.x.components; ++k) {
      if (job_.masked) length = copy_selected(k, range, buffer);
      const Real* values = job_.masked ? buffer.values : contiguous(job_.x, k, range, buffer);
      add<BlockTerms::values>(partial, k, values, nullptr, length);
    }
    partial.elements += length;
  }

  void add_squares(Partial<Factors>& partial, Range range) const {
    Buffer buffer;
    for (int k = 0; k < job_.x.components; ++k) {
      add<BlockTerms::squares>(partial, 0, contiguous(job_.x, k, range, buffer), nullptr, range.length);
    }
    partial.elements += range.length;
  }

  void add_products(Partial<Factors>& partial, Range range) const {
    const auto product = [&](int k, const Real* x, const Real* y) {
      add<BlockTerms::products>(partial, k, x, y, range.length);
    };
    Buffer x_buffer;
    Buffer y_buffers[2];
    const Real* x_real = contiguous(job_.x, 0, range, x_buffer);
    const Real* y_real = contiguous(job_.y, 0, range, y_buffers[0]);
    product(0, x_real, y_real);
    partial.elements += range.length;
    if (job_.x.components == 1) return;

    const Real* y_imag = contiguous(job_.y, 1, range, y_buffers[1]);
    product(1, x_real, y_imag);
    // x's imaginary part enters one sum as it is and the other negated. Conjugation swaps the two.
    const int plain = job_.terms == Terms::conjugate_products ? 0 : 1;
    const Real* y_for[] = {y_imag, y_real};
    const Real* x_imag = contiguous(job_.x, 1, range, x_buffer);
    product(plain, x_imag, y_for[plain]);
    for (std::size_t i = 0; i < range.length; ++i) x_buffer.values[i] = -x_imag[i];
    product(1 - plain, x_buffer.values, y_for[1 - plain]);
  }

  const Reduction& job_;
  std::ptrdiff_t offset_;
  InstructionSet set_;
  Accuracy accuracy_;
};

template <class Real, int Factors>
Partial<Factors> add_vector(const Reduction& job, std::size_t vector, const HostOptions& options, Accuracy accuracy) {
  const Pass<Real, Factors> pass(job, vector, options.instruction_set, accuracy);
  Partial<Factors> total(sums_per_vector(job));
  const int threads = useful_threads(options, job.x.length, job.x.components);
  if (threads == 1) {
    pass.add_range(total, 0, job.x.length);
    return total;
  }
  std::mutex merging;
  share_out(threads, job.x.length, [&](std::size_t begin, std::size_t end) {
    Partial<Factors> part(total.sums);
    pass.add_range(part, begin, end);
    const std::lock_guard lock(merging);
    total.merge(part);
  });
  return total;
}

/// Writes the results, unless some sum's error bound straddles two of them.
template <class Real, int Factors>
bool try_to_round(const Reduction& job, Partial<Factors>& total, Real* results) {
  Real rounded[kMaxComponents];
  for (int k = 0; k < total.sums; ++k) {
    Limbs<Factors>& sum = total.sum[k];
    const auto round = [&] { return finished<Real>(job.finish, leading_bits(sum), total.elements); };
    if (job.finish == Finish::add_to_result) add_value(sum, results[k]);
    if (total.error[k] == kNoError) {
      rounded[k] = round();
      continue;
    }
    const auto terms = static_cast<std::int64_t>(2 * total.elements);  // a complex element gives two
    add_scaled(sum, -terms, total.error[k]);
    rounded[k] = round();
    add_scaled(sum, 2 * terms, total.error[k]);
    using Bits = typename Encoding<Real>::Bits;
    if (reinterpret_bits<Bits>(round()) != reinterpret_bits<Bits>(rounded[k])) return false;
  }
  std::copy_n(rounded, total.sums, results);
  if (job.masked) *job.selected = total.elements;
  return true;
}

template <class Real, int Factors>
void reduce_vector(const Reduction& job, std::size_t vector, const HostOptions& options) {
  if (job.finish == Finish::into_accumulator || job.finish == Finish::into_product_accumulator) {
    const Partial<Factors> total = add_vector<Real, Factors>(job, vector, options, Accuracy::exact);
    if (job.finish == Finish::into_product_accumulator) {
      add_limbs(Access::limbs(*static_cast<ProductAccumulator*>(job.result)), total.sum[0]);
    } else if constexpr (Factors == 1) {
      add_limbs(Access::limbs(*static_cast<Accumulator*>(job.result)), total.sum[0]);
    }
    return;
  }
  Real* results = static_cast<Real*>(job.result) + vector * sums_per_vector(job);
  for (const Accuracy accuracy : {Accuracy::estimate, Accuracy::exact}) {
    Partial<Factors> total = add_vector<Real, Factors>(job, vector, options, accuracy);
    if (try_to_round(job, total, results)) return;
  }
}

template <class Real>
void reduce_batch(const Reduction& job, const HostOptions& options) {
  const auto reduce_one = job.terms == Terms::values ? reduce_vector<Real, 1> : reduce_vector<Real, 2>;
  // Threads take whole vectors, unless the vectors are few and long enough to keep more threads busy each.
  const int across = useful_threads(options, job.count, job.x.length * job.x.components);
  const bool whole_vectors = across >= useful_threads(options, job.x.length, job.x.components);
  const HostOptions within{whole_vectors ? 1 : options.threads, options.instruction_set};
  const auto reduce_vectors = [&](std::size_t begin, std::size_t end) {
    for (std::size_t vector = begin; vector < end; ++vector) reduce_one(job, vector, within);
  };
  share_out(whole_vectors ? across : 1, job.count, std::cref(reduce_vectors));
}

}  // namespace

void run(const Reduction& job, const HostOptions& options) {
  check(job);
  check(options);
  const DefaultArithmetic arithmetic;
  (job.precision == Precision::float32 ? reduce_batch<float> : reduce_batch<double>)(flattened(job), options);
}

}  // namespace detail

// Straight into the accumulator, since this form is called on a few hundred values at a time.
void accumulate(Accumulator& total, std::span<const double> values) {
  using namespace detail;
  if (values.empty()) return;
  require(values.data() != nullptr, "an array is null");
  require(reinterpret_cast<std::uintptr_t>(values.data()) % sizeof(double) == 0,
          "a pointer is not aligned for its type");
  const InstructionSet set = best_instruction_set();
  const DefaultArithmetic arithmetic;
  Guess guess{};
  for (std::size_t first = 0; first < values.size(); first += kBlockLength) {
    add_block<BlockTerms::values, 1, double>(Access::limbs(total), values.data() + first, nullptr,
                                             std::min(kBlockLength, values.size() - first), set, Accuracy::exact,
                                             guess);
  }
}

}  // namespace lockstep::reduce
