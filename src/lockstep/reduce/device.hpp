// Reductions of device memory, with the bits of their namesakes in reduce.hpp. No CUDA header or compiler is needed.
//
// Inputs and results are in memory that the device can reach. A call is one kernel launch on `stream`: it allocates
// nothing, waits for nothing and can be captured in a graph. The two `blocking_` functions are the exceptions.
// A malformed call throws std::invalid_argument and launches nothing; a failure of CUDA throws `device::Error`.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>

#include "lockstep/reduce/accumulator.hpp"
#include "lockstep/reduce/detail/describe.hpp"
#include "lockstep/reduce/views.hpp"

struct CUstream_st;

namespace lockstep::reduce {

namespace detail {
struct DeviceState;
void run(const Reduction& job, DeviceState* device, CUstream_st* stream);
void run(const MaskedSet& job, DeviceState* device, CUstream_st* stream);
void run(const PhasorSums& job, DeviceState* device, CUstream_st* stream);
/// For norms whose `job.result` is host memory.
void run_blocking(const Reduction& job, DeviceState* device, CUstream_st* stream);
}  // namespace detail

namespace device {

/// The same type as cudaStream_t.
using Stream = CUstream_st*;

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Whether the library was built with CUDA and finds a device.
bool is_available();

/// Scratch memory on the device that is current when it is made. Calls that share a workspace must not overlap, so keep
/// one for each stream. It must outlive the calls and graphs that use it.
class Workspace {
 public:
  Workspace();

  /// For the library's own use.
  [[nodiscard]] detail::DeviceState* state() const { return state_.get(); }

 private:
  std::unique_ptr<detail::DeviceState, void (*)(detail::DeviceState*)> state_;
};

template <class X>
void sum(const X& x, ElementOf<X>* result, Workspace& workspace, Stream stream) {
  using namespace detail;
  run(describe(Terms::values, Finish::sum, x, result), workspace.state(), stream);
}

template <class X>
void mean(const X& x, ElementOf<X>* result, Workspace& workspace, Stream stream) {
  using namespace detail;
  run(describe(Terms::values, Finish::mean, x, result), workspace.state(), stream);
}

template <class X, class Y>
void dot(const X& x, const Y& y, ElementOf<X>* result, Workspace& workspace, Stream stream) {
  using namespace detail;
  run(describe_products(Terms::products, Finish::sum, x, y, result), workspace.state(), stream);
}

template <class X, class Y>
void dotc(const X& x, const Y& y, ElementOf<X>* result, Workspace& workspace, Stream stream) {
  using namespace detail;
  run(describe_products(Terms::conjugate_products, Finish::sum, x, y, result), workspace.state(), stream);
}

template <class X>
void sum_squares(const X& x, RealOf<ElementOf<X>>* result, Workspace& workspace, Stream stream) {
  using namespace detail;
  run(describe(Terms::squares, Finish::sum, x, result), workspace.state(), stream);
}

template <class X>
void nrm2(const X& x, RealOf<ElementOf<X>>* result, Workspace& workspace, Stream stream) {
  using namespace detail;
  run(describe(Terms::squares, Finish::root, x, result), workspace.state(), stream);
}

template <class T>
void batched_nrm2(const Batch<T>& batch, std::span<RealOf<T>> norms, Workspace& workspace, Stream stream) {
  using namespace detail;
  run(describe_batch(Terms::squares, Finish::root, batch, norms), workspace.state(), stream);
}

/// Waits for `stream` and returns the norm to the host.
template <class X>
[[nodiscard]] RealOf<ElementOf<X>> blocking_nrm2(const X& x, Workspace& workspace, Stream stream) {
  using namespace detail;
  RealOf<ElementOf<X>> norm{};
  run_blocking(describe(Terms::squares, Finish::root, x, &norm), workspace.state(), stream);
  return norm;
}

/// Waits for `stream` and writes the norms to host memory.
template <class T>
void blocking_batched_nrm2(const Batch<T>& batch, std::span<RealOf<T>> norms, Workspace& workspace, Stream stream) {
  using namespace detail;
  run_blocking(describe_batch(Terms::squares, Finish::root, batch, norms), workspace.state(), stream);
}

template <class T>
void add_column_sums(const Batch<T>& columns, std::span<std::remove_const_t<T>> totals, Workspace& workspace,
                     Stream stream) {
  using namespace detail;
  run(describe_batch(Terms::values, Finish::add_to_result, columns, totals), workspace.state(), stream);
}

/// Writes K sums.
template <class T, std::size_t K>
void component_sums(const Components<T, K>& x, RealOf<T>* sums, Workspace& workspace, Stream stream) {
  detail::run(detail::describe_components(detail::Finish::sum, x, sums), workspace.state(), stream);
}

/// Writes K sums and the count.
template <class T, std::size_t K>
void masked_sums(const Components<T, K>& x, const Mask& mask, RealOf<T>* sums, std::uint64_t* count,
                 Workspace& workspace, Stream stream) {
  detail::run(detail::describe_masked(detail::Finish::sum, x, mask, sums, count), workspace.state(), stream);
}

/// Writes K means and the count.
template <class T, std::size_t K>
void masked_means(const Components<T, K>& x, const Mask& mask, RealOf<T>* means, std::uint64_t* count,
                  Workspace& workspace, Stream stream) {
  detail::run(detail::describe_masked(detail::Finish::mean, x, mask, means, count), workspace.state(), stream);
}

/// Reads the K `values` on the device, so it can follow `masked_means` with no trip to the host.
template <class T, std::size_t K>
void masked_set(const Components<T, K>& x, const Mask& mask, const T* values, const std::array<bool, K>& chosen,
                Workspace& workspace, Stream stream) {
  detail::run(detail::describe_set(x, mask, values, chosen), workspace.state(), stream);
}

/// The host cannot check the group offsets, so a group that runs backwards or past the positions gives NaN.
template <class T>
void phasor_sums(const PhasorBatch<T>& batch, std::span<Phasor<RealOf<T>>> results, Workspace& workspace,
                 Stream stream) {
  detail::run(detail::describe_phasors(batch, results), workspace.state(), stream);
}

// These add to an accumulator in device memory. Each call counts as one atomic merge: see collective.cuh.

template <int Factors, class X>
void accumulate(BasicAccumulator<Factors>* total, const X& x, Workspace& workspace, Stream stream) {
  using namespace detail;
  static_assert(std::is_floating_point_v<ElementOf<X>>, "an accumulator holds a real number");
  run(describe(Terms::values, kInto<Factors>, x, total), workspace.state(), stream);
}

template <class X, class Y>
void accumulate_products(ProductAccumulator* total, const X& x, const Y& y, Workspace& workspace, Stream stream) {
  using namespace detail;
  static_assert(std::is_floating_point_v<ElementOf<X>>, "an accumulator holds a real number");
  run(describe_products(Terms::products, kInto<2>, x, y, total), workspace.state(), stream);
}

template <class X>
void accumulate_squares(ProductAccumulator* total, const X& x, Workspace& workspace, Stream stream) {
  using namespace detail;
  run(describe(Terms::squares, kInto<2>, x, total), workspace.state(), stream);
}

}  // namespace device
}  // namespace lockstep::reduce
