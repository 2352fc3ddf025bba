#include <algorithm>
#include <cstring>
#include <optional>

#include "lockstep/reduce/detail/finish.hpp"
#include "lockstep/reduce/device.hpp"
#include "lockstep/reduce/reduce.h"
#include "lockstep/reduce/reduce.hpp"
#include "lockstep/reduce/serialise.hpp"

using namespace lockstep::reduce;
using namespace lockstep::reduce::detail;

struct lockstep_reduce_context {
  HostOptions host;
  std::optional<device::Workspace> workspace;
  device::Stream stream;
};

namespace {

using Context = lockstep_reduce_context;

static_assert(sizeof(lockstep_reduce_accumulator) == sizeof(ProductAccumulator));
static_assert(LOCKSTEP_REDUCE_SERIALISED_SIZE == sizeof(Serialised<2>));

template <class Call>
int status_of(Call call) noexcept {
  try {
    call();
    return LOCKSTEP_REDUCE_OK;
  } catch (const std::invalid_argument&) {
    return LOCKSTEP_REDUCE_BAD_ARGUMENT;
  } catch (const device::Error&) {
    return LOCKSTEP_REDUCE_DEVICE_ERROR;
  } catch (...) {
    return LOCKSTEP_REDUCE_SYSTEM_ERROR;
  }
}

template <class Job>
void run_in(Context* context, const Job& job) {
  if (context != nullptr && context->workspace) {
    run(job, context->workspace->state(), context->stream);
  } else {
    run(job, context != nullptr ? context->host : HostOptions{});
  }
}

void run_blocking_in(Context* context, const Reduction& job) {
  if (context != nullptr && context->workspace) {
    run_blocking(job, context->workspace->state(), context->stream);
  } else {
    run_in(context, job);
  }
}

std::size_t size_from(std::int64_t n) {
  require(n >= 0, "a size is negative");
  return static_cast<std::size_t>(n);
}

bool is_complex(int type) { return type == LOCKSTEP_REDUCE_COMPLEX_FLOAT || type == LOCKSTEP_REDUCE_COMPLEX_DOUBLE; }

int only_real(int type) {
  require(!is_complex(type), "the type must be real");
  return type;
}

Precision precision_of(int type) {
  require(type >= LOCKSTEP_REDUCE_FLOAT && type <= LOCKSTEP_REDUCE_COMPLEX_DOUBLE, "the type is unknown");
  const bool single = type == LOCKSTEP_REDUCE_FLOAT || type == LOCKSTEP_REDUCE_COMPLEX_FLOAT;
  return single ? Precision::float32 : Precision::float64;
}

Arrays vector_of(int type, std::int64_t n, const void* x, std::int64_t stride) {
  return adjacent_arrays(precision_of(type), x, is_complex(type) ? 2 : 1, size_from(n), stride);
}

Arrays components_of(std::int64_t n, int components, const void* const* pointers, std::int64_t stride) {
  require(components >= 1 && components <= kMaxComponents, "there must be 1 to 4 components");
  Arrays arrays{{}, components, size_from(n), stride};
  if (pointers != nullptr) std::copy_n(pointers, components, arrays.data);
  return arrays;
}

Reduction of_vector(Terms terms, Finish finish, int type, std::int64_t n, const void* x, std::int64_t stride,
                    void* result) {
  return make_reduction(precision_of(type), terms, finish, vector_of(type, n, x, stride), result);
}

Reduction of_batch(Terms terms, Finish finish, int type, std::int64_t n, std::int64_t count, const void* x,
                   std::int64_t pitch, void* results) {
  return with_batch(of_vector(terms, finish, type, n, x, 1, results), size_from(count), size_from(pitch));
}

Reduction of_components(Finish finish, int type, const Arrays& arrays, void* results) {
  return make_reduction(precision_of(only_real(type)), Terms::values, finish, arrays, results);
}

int reduce_vector(Context* context, Terms terms, Finish finish, int type, std::int64_t n, const void* x,
                  std::int64_t stride, void* result) {
  return status_of([&] { run_in(context, of_vector(terms, finish, type, n, x, stride, result)); });
}

int reduce_products(Context* context, Terms terms, Finish finish, int type, std::int64_t n, const void* x,
                    std::int64_t x_stride, const void* y, std::int64_t y_stride, void* result) {
  return status_of([&] {
    const Reduction job = of_vector(terms, finish, type, n, x, x_stride, result);
    run_in(context, with_factor(job, vector_of(type, n, y, y_stride)));
  });
}

int reduce_masked(Context* context, Finish finish, int type, std::int64_t n, int components, const void* const* arrays,
                  std::int64_t stride, const std::int32_t* mask, std::int32_t bits, void* results,
                  std::uint64_t* count) {
  return status_of([&] {
    const Reduction job = of_components(finish, type, components_of(n, components, arrays, stride), results);
    run_in(context, with_mask(job, {mask, size_from(n), bits}, count));
  });
}

ProductAccumulator read(const lockstep_reduce_accumulator* sum) {
  require(sum != nullptr, "the accumulator is null");
  return reinterpret_bits<ProductAccumulator>(*sum);
}

void write(lockstep_reduce_accumulator* sum, const ProductAccumulator& value) {
  require(sum != nullptr, "the accumulator is null");
  *sum = reinterpret_bits<lockstep_reduce_accumulator>(value);
}

int round_as(Finish finish, const lockstep_reduce_accumulator* sum, std::int64_t count, int type, void* result) {
  return status_of([&] {
    require(result != nullptr, "the result is null");
    const ProductAccumulator value = read(sum);
    const Leading exact = leading_bits(Access::limbs(value));
    const auto store = [&](auto rounded) { std::memcpy(result, &rounded, sizeof rounded); };
    if (precision_of(only_real(type)) == Precision::float32) {
      store(finished<float>(finish, exact, size_from(count)));
    } else {
      store(finished<double>(finish, exact, size_from(count)));
    }
  });
}

}  // namespace

const char* lockstep_reduce_status_text(int status) {
  switch (status) {
    case LOCKSTEP_REDUCE_OK:
      return "success";
    case LOCKSTEP_REDUCE_BAD_ARGUMENT:
      return "an argument is null, misaligned or out of range";
    case LOCKSTEP_REDUCE_NO_DEVICE:
      return "there is no CUDA device, or the library was built without CUDA";
    case LOCKSTEP_REDUCE_DEVICE_ERROR:
      return "a CUDA call failed";
    case LOCKSTEP_REDUCE_SYSTEM_ERROR:
      return "the host ran out of memory or of another resource";
    default:
      return "unknown status";
  }
}

int lockstep_reduce_create_host(int threads, Context** context) {
  return status_of([&] {
    require(context != nullptr && threads >= 1, "a context needs a place to go and at least one thread");
    *context = new Context{HostOptions{threads}, std::nullopt, nullptr};
  });
}

int lockstep_reduce_create_device(void* stream, Context** context) {
  if (context == nullptr) return LOCKSTEP_REDUCE_BAD_ARGUMENT;
  if (!device::is_available()) return LOCKSTEP_REDUCE_NO_DEVICE;
  return status_of([&] { *context = new Context{{}, device::Workspace(), static_cast<device::Stream>(stream)}; });
}

int lockstep_reduce_set_stream(Context* context, void* stream) {
  if (context == nullptr || !context->workspace) return LOCKSTEP_REDUCE_BAD_ARGUMENT;
  context->stream = static_cast<device::Stream>(stream);
  return LOCKSTEP_REDUCE_OK;
}

void lockstep_reduce_destroy(Context* context) { delete context; }

int lockstep_reduce_sum(Context* context, int type, int64_t n, const void* x, int64_t stride, void* result) {
  return reduce_vector(context, Terms::values, Finish::sum, type, n, x, stride, result);
}

int lockstep_reduce_mean(Context* context, int type, int64_t n, const void* x, int64_t stride, void* result) {
  return reduce_vector(context, Terms::values, Finish::mean, type, n, x, stride, result);
}

int lockstep_reduce_dot(Context* context, int type, int64_t n, const void* x, int64_t x_stride, const void* y,
                        int64_t y_stride, void* result) {
  return reduce_products(context, Terms::products, Finish::sum, type, n, x, x_stride, y, y_stride, result);
}

int lockstep_reduce_dotc(Context* context, int type, int64_t n, const void* x, int64_t x_stride, const void* y,
                         int64_t y_stride, void* result) {
  return reduce_products(context, Terms::conjugate_products, Finish::sum, type, n, x, x_stride, y, y_stride, result);
}

int lockstep_reduce_add_column_sums(Context* context, int type, int64_t rows, int64_t columns, const void* matrix,
                                    int64_t leading_dimension, void* totals) {
  return status_of([&] {
    run_in(context,
           of_batch(Terms::values, Finish::add_to_result, type, rows, columns, matrix, leading_dimension, totals));
  });
}

int lockstep_reduce_sum_squares(Context* context, int type, int64_t n, const void* x, int64_t stride, void* result) {
  return reduce_vector(context, Terms::squares, Finish::sum, type, n, x, stride, result);
}

int lockstep_reduce_nrm2(Context* context, int type, int64_t n, const void* x, int64_t stride, void* result) {
  return reduce_vector(context, Terms::squares, Finish::root, type, n, x, stride, result);
}

int lockstep_reduce_batched_nrm2(Context* context, int type, int64_t n, int64_t count, const void* x, int64_t pitch,
                                 void* norms) {
  return status_of([&] { run_in(context, of_batch(Terms::squares, Finish::root, type, n, count, x, pitch, norms)); });
}

int lockstep_reduce_blocking_nrm2(Context* context, int type, int64_t n, const void* x, int64_t stride, void* result) {
  return status_of(
      [&] { run_blocking_in(context, of_vector(Terms::squares, Finish::root, type, n, x, stride, result)); });
}

int lockstep_reduce_blocking_batched_nrm2(Context* context, int type, int64_t n, int64_t count, const void* x,
                                          int64_t pitch, void* norms) {
  return status_of(
      [&] { run_blocking_in(context, of_batch(Terms::squares, Finish::root, type, n, count, x, pitch, norms)); });
}

int lockstep_reduce_component_sums(Context* context, int type, int64_t n, int components, const void* const* arrays,
                                   int64_t stride, void* sums) {
  return status_of(
      [&] { run_in(context, of_components(Finish::sum, type, components_of(n, components, arrays, stride), sums)); });
}

int lockstep_reduce_masked_sums(Context* context, int type, int64_t n, int components, const void* const* arrays,
                                int64_t stride, const int32_t* mask, int32_t bits, void* sums, uint64_t* count) {
  return reduce_masked(context, Finish::sum, type, n, components, arrays, stride, mask, bits, sums, count);
}

int lockstep_reduce_masked_means(Context* context, int type, int64_t n, int components, const void* const* arrays,
                                 int64_t stride, const int32_t* mask, int32_t bits, void* means, uint64_t* count) {
  return reduce_masked(context, Finish::mean, type, n, components, arrays, stride, mask, bits, means, count);
}

int lockstep_reduce_masked_set(Context* context, int type, int64_t n, int components, void* const* arrays,
                               int64_t stride, const int32_t* mask, int32_t bits, const void* values, int chosen) {
  return status_of([&] {
    run_in(context, MaskedSet{precision_of(only_real(type)), components_of(n, components, arrays, stride),
                              Selection{mask, size_from(n), bits}, values, static_cast<unsigned>(chosen)});
  });
}

int lockstep_reduce_phasor_sums(Context* context, int type, int64_t n, const void* const* positions,
                                int64_t position_stride, const void* weights, int64_t groups,
                                const uint64_t* group_offsets, int64_t direction_count, const void* const* directions,
                                int64_t direction_stride, void* results) {
  return status_of([&] {
    run_in(context, PhasorSums{precision_of(only_real(type)), components_of(n, 3, positions, position_stride),
                               components_of(direction_count, 3, directions, direction_stride), group_offsets,
                               size_from(groups), weights, results});
  });
}

int lockstep_reduce_accumulate(Context* context, int type, int64_t n, const void* x, int64_t stride,
                               lockstep_reduce_accumulator* total) {
  if (is_complex(type)) return LOCKSTEP_REDUCE_BAD_ARGUMENT;
  return reduce_vector(context, Terms::values, kInto<2>, type, n, x, stride, total);
}

int lockstep_reduce_accumulate_squares(Context* context, int type, int64_t n, const void* x, int64_t stride,
                                       lockstep_reduce_accumulator* total) {
  return reduce_vector(context, Terms::squares, kInto<2>, type, n, x, stride, total);
}

int lockstep_reduce_accumulate_products(Context* context, int type, int64_t n, const void* x, int64_t x_stride,
                                        const void* y, int64_t y_stride, lockstep_reduce_accumulator* total) {
  if (is_complex(type)) return LOCKSTEP_REDUCE_BAD_ARGUMENT;
  return reduce_products(context, Terms::products, kInto<2>, type, n, x, x_stride, y, y_stride, total);
}

int lockstep_reduce_merge(lockstep_reduce_accumulator* total, const lockstep_reduce_accumulator* part) {
  return status_of([&] {
    ProductAccumulator merged = read(total);
    merged.merge(read(part));
    write(total, merged);
  });
}

int lockstep_reduce_round(const lockstep_reduce_accumulator* sum, int type, void* result) {
  return round_as(Finish::sum, sum, 0, type, result);
}

int lockstep_reduce_round_mean(const lockstep_reduce_accumulator* sum, int64_t count, int type, void* result) {
  return round_as(Finish::mean, sum, count, type, result);
}

int lockstep_reduce_round_sqrt(const lockstep_reduce_accumulator* sum, int type, void* result) {
  return round_as(Finish::root, sum, 0, type, result);
}

int lockstep_reduce_serialise(const lockstep_reduce_accumulator* sum, void* bytes) {
  return status_of([&] {
    require(bytes != nullptr, "the bytes are null");
    std::memcpy(bytes, serialise(read(sum)).data(), LOCKSTEP_REDUCE_SERIALISED_SIZE);
  });
}

int lockstep_reduce_deserialise(const void* bytes, int64_t size, lockstep_reduce_accumulator* sum) {
  return status_of([&] {
    require(bytes != nullptr, "the bytes are null");
    ProductAccumulator value{};
    deserialise({static_cast<const std::byte*>(bytes), size_from(size)}, value);
    write(sum, value);
  });
}
