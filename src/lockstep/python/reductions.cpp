// The entry points of lockstep::reduce, for memory that the package describes by its addresses.
#ifdef LOCKSTEP_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lockstep/python/bindings.hpp"
#include "lockstep/reduce/device.hpp"
#include "lockstep/reduce/reduce.hpp"
#include "lockstep/reduce/serialise.hpp"

namespace lockstep::python {
namespace {

namespace jobs = reduce::detail;
using reduce::ProductAccumulator;
using Integers = std::vector<std::int64_t>;

template <class T = void>
T* pointer_to(std::int64_t address) {
  return std::bit_cast<T*>(address);
}

/// Makes a card the current one for as long as it lives.
class CurrentCard {
 public:
  explicit CurrentCard(int card) : before_(exchange(card)) {}
  CurrentCard(const CurrentCard&) = delete;
  CurrentCard& operator=(const CurrentCard&) = delete;
  ~CurrentCard() { exchange(before_); }

 private:
  /// A failure shows in the call that follows.
  static int exchange([[maybe_unused]] int card) {
    int before = 0;
#ifdef LOCKSTEP_HAS_CUDA
    if (cudaGetDevice(&before) == cudaSuccess && before != card) cudaSetDevice(card);
#endif
    return before;
  }

  int before_;
};

/// Where jobs run: on threads of the host, or on one stream of a card.
class Site {
 public:
  explicit Site(int threads) { options_.threads = threads; }
  Site(int card, std::int64_t stream) : card_(card), stream_(pointer_to<CUstream_st>(stream)) {
    const CurrentCard current(card);
    workspace_.emplace();
  }

  template <class Job>
  void run(const Job& job) const {
    if (!workspace_) return jobs::run(job, options_);
    const CurrentCard current(card_);
    jobs::run(job, workspace_->state(), stream_);
  }

 private:
  reduce::HostOptions options_;
  int card_ = 0;
  reduce::device::Stream stream_ = nullptr;
  std::optional<reduce::device::Workspace> workspace_;
};

jobs::Precision precision_of(std::int64_t real_bytes) {
  return real_bytes == sizeof(float) ? jobs::Precision::float32 : jobs::Precision::float64;
}

/// From the length, the stride in reals, and the address of each component.
jobs::Arrays arrays_from(const Integers& numbers) {
  if (numbers.empty()) return {};
  jobs::require(numbers.size() > 2 && numbers.size() <= 2 + jobs::kMaxComponents, "there must be 1 to 4 components");
  jobs::Arrays arrays{{}, static_cast<int>(numbers.size() - 2), static_cast<std::size_t>(numbers[0]), numbers[1]};
  for (int k = 0; k < arrays.components; ++k) arrays.data[k] = pointer_to(numbers[2 + k]);
  return arrays;
}

void shift(jobs::Arrays& arrays, std::int64_t bytes) {
  for (int k = 0; k < arrays.components; ++k) arrays.data[k] = static_cast<const char*>(arrays.data[k]) + bytes;
}

/// Each loop is a count, and the bytes by which x, y and the result move on.
void run_loops(const Site& site, jobs::Reduction job, std::span<const Integers> loops) {
  if (loops.empty()) return site.run(job);
  const Integers& loop = loops.front();
  for (std::int64_t turn = 0; turn < loop.at(0); ++turn) {
    run_loops(site, job, loops.subspan(1));
    shift(job.x, loop.at(1));
    shift(job.y, loop.at(2));
    job.result = static_cast<char*>(job.result) + loop.at(3);
  }
}

void run_reduction(const Site& site, int real_bytes, int terms, int finish, const Integers& x, const Integers& y,
                   std::int64_t result, std::pair<std::size_t, std::size_t> batch, const std::vector<Integers>& loops) {
  jobs::Reduction job = jobs::make_reduction(precision_of(real_bytes), static_cast<jobs::Terms>(terms),
                                             static_cast<jobs::Finish>(finish), arrays_from(x), pointer_to(result));
  job.y = arrays_from(y);
  job.count = batch.first;
  job.pitch = batch.second;
  run_loops(site, job, loops);
}

void run_masked(const Site& site, int real_bytes, int finish, const Integers& x, std::int64_t mask, std::int32_t bits,
                std::int64_t result, std::int64_t count) {
  const jobs::Reduction job =
      jobs::make_reduction(precision_of(real_bytes), jobs::Terms::values, static_cast<jobs::Finish>(finish),
                           arrays_from(x), pointer_to(result));
  site.run(
      jobs::with_mask(job, {pointer_to<std::int32_t>(mask), job.x.length, bits}, pointer_to<std::uint64_t>(count)));
}

void run_masked_set(const Site& site, int real_bytes, const Integers& x, std::int64_t mask, std::int32_t bits,
                    std::int64_t values, unsigned chosen) {
  const jobs::Arrays target = arrays_from(x);
  site.run(jobs::MaskedSet{precision_of(real_bytes),
                           target,
                           {pointer_to<std::int32_t>(mask), target.length, bits},
                           pointer_to(values),
                           chosen});
}

void run_phasors(const Site& site, int real_bytes, const Integers& positions, const Integers& directions,
                 std::int64_t offsets, std::size_t groups, std::int64_t weights, std::int64_t result) {
  site.run(jobs::PhasorSums{precision_of(real_bytes), arrays_from(positions), arrays_from(directions),
                            pointer_to<std::uint64_t>(offsets), groups, pointer_to(weights), pointer_to(result)});
}

nb::tuple describe_tensor(const nb::ndarray<nb::ro>& tensor) {
  return nb::make_tuple(std::bit_cast<std::int64_t>(tensor.data()),
                        Integers(tensor.stride_ptr(), tensor.stride_ptr() + tensor.ndim()));
}

ProductAccumulator& accumulator_at(std::int64_t address) { return *pointer_to<ProductAccumulator>(address); }

template <class Real>
double rounded(const ProductAccumulator& sum, jobs::Finish finish, std::uint64_t count) {
  if (finish == jobs::Finish::mean) return sum.round_mean<Real>(count);
  return finish == jobs::Finish::root ? sum.round_sqrt<Real>() : sum.round<Real>();
}

}  // namespace

void bind_reductions(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::class_<Site>(module, "Site")
      .def(nb::init<int>())
      .def(nb::init<int, std::int64_t>(), without_gil)
      .def("reduce", run_reduction, without_gil)
      .def("masked", run_masked, without_gil)
      .def("masked_set", run_masked_set, without_gil)
      .def("phasors", run_phasors, without_gil);
  module.def("has_gpu", reduce::device::is_available, "Whether this build has CUDA and finds a card.");
  module.def("describe_tensor", describe_tensor);

  module.attr("accumulator_bytes") = sizeof(ProductAccumulator);
  module.def("merge", [](std::int64_t sum, std::int64_t other) { accumulator_at(sum).merge(accumulator_at(other)); });
  module.def("round", [](std::int64_t sum, int real_bytes, int finish, std::uint64_t count) {
    const auto round = real_bytes == sizeof(float) ? rounded<float> : rounded<double>;
    return round(accumulator_at(sum), static_cast<jobs::Finish>(finish), count);
  });
  module.def("serialise", [](std::int64_t sum) {
    const auto bytes = reduce::serialise(accumulator_at(sum));
    return nb::bytes(bytes.data(), bytes.size());
  });
  module.def("deserialise", [](std::int64_t sum, const nb::bytes& bytes) {
    reduce::deserialise({static_cast<const std::byte*>(bytes.data()), bytes.size()}, accumulator_at(sum));
  });
}

}  // namespace lockstep::python
