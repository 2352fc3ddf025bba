// The device reductions, beside CUB, cuBLAS and sincosf kernels.
// Arguments choose sections: large, small, batches, components, phasors. None means all.
#include <cublas_v2.h>

#include <set>

#include "data.hpp"
#include "device_timer.hpp"
#include "lockstep/reduce/device.hpp"
#include "peers.hpp"
#include "report.hpp"

namespace lockstep::reduce::benchmark {
namespace {

constexpr int kLarge = 1 << 28;
constexpr int kSmall = 1 << 16;
constexpr int kRounds = 11;

template <class T>
std::shared_ptr<T> allocate(std::size_t count) {
  T* memory = nullptr;
  must(cudaMalloc(&memory, sizeof(T) * count));
  return {memory, cudaFree};
}

void must(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}
using benchmark::must;

template <class Real>
__global__ void fill(Real* x, std::size_t length, Data data, std::size_t first_index, const Real* shift, Real scale) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < length) x[i] = scale * sample<Real>(data, first_index + i) - (shift != nullptr ? *shift : 0);
}

template <class Real>
class Suite {
 public:
  Suite() {
    must(cublasCreate(&blas_));
    must(cublasSetStream(blas_, stream_));
    must(cublasSetWorkspace(blas_, scratch_.get(), kScratchBytes));
    must(cublasSetPointerMode(blas_, CUBLAS_POINTER_MODE_DEVICE));
  }
  ~Suite() { cublasDestroy(blas_); }

  void large_vectors() {
    for (const Data data : kAllData) {
      vectors(kLarge, data, "", [&](const auto& call) { return timer_.launched(call, 2); });
    }
  }

  void small_vectors() {
    for (const Data data : kAllData) {
      vectors(kSmall, data, ", launched", [&](const auto& call) { return timer_.launched(call, 100); });
      vectors(kSmall, data, ", in a graph", [&](const auto& call) { return timer_.replayed(call, 100); });
    }
  }

  void batches() {
    using Complex = std::complex<Real>;
    // Each shape holds 256 MB or just over, but the last, which is the largest that fits the buffer.
    constexpr std::size_t kElements = 256'000'000 / sizeof(Complex);
    const std::pair<std::size_t, std::size_t> shapes[] = {{2300, kElements / 2300 + 1},
                                                          {kElements / 1100 + 1, 1100},
                                                          {296'000, kElements / 296'000 + 1},
                                                          {kElements / 4, 4},
                                                          {296'000, 450}};
    for (const Data data : kAllData) {
      make(x_, kLarge, data, 0);
      for (const auto& shape : shapes) {
        const Batch matrix{reinterpret_cast<const Complex*>(x_), shape.first, shape.second, shape.first + 2};
        const std::span totals(reinterpret_cast<Complex*>(results_), matrix.count);
        const std::string what = std::to_string(matrix.length) + " x " + std::to_string(matrix.count);
        const int reals = 2 * matrix.length * matrix.count;
        against_cub(label("column sums " + what, data), reals,
                    [&] { device::add_column_sums(matrix, totals, workspace_, stream_); });
        against_cub(label("norms " + what, data), reals, [&] {
          device::batched_nrm2(matrix, {results_, matrix.count}, workspace_, stream_);
        });
      }
    }
  }

  void components() {
    constexpr int kVectors = 1 << 25;
    const Data data = Data::mean_removed;
    make(x_, kLarge, data, 0);
    make(y_, kVectors, data, kLarge);
    const std::span x(x_, kLarge);
    const auto triples = interleaved<3>(x.first(3 * kVectors));
    // A high bit of a random value's low word selects about half.
    const Mask mask{{reinterpret_cast<const std::int32_t*>(y_), kVectors}, 1 << 20};
    auto* count = reinterpret_cast<std::uint64_t*>(results_ + 4);
    against_cub(label("3-vector sums", data), 3 * kVectors,
                [&] { device::component_sums(triples, results_, workspace_, stream_); });
    against_cub(label("4-vector sums", data), 4 * kVectors,
                [&] { device::component_sums(interleaved<4>(x.first(4 * kVectors)), results_, workspace_, stream_); });
    against_cub(label("masked 3-vector sums", data), 3 * kVectors + kVectors / (sizeof(Real) / 4),
                [&] { device::masked_sums(triples, mask, results_, count, workspace_, stream_); });
    against_cub(label("unaligned sum", data), kLarge - 1,
                [&] { device::sum(x.subspan(1), results_, workspace_, stream_); });
  }

  void phasors() {
    const Beams beams{x_, y_, 500, 61, 10'000, reinterpret_cast<float2*>(results_)};
    const std::span positions(x_, 3 * beams.elements * beams.stations);
    const std::span directions(y_, 3 * beams.direction_count);
    // Phases of up to 300 radians keep sincosf on its fast path.
    make(x_, positions.size(), Data::uniform, 0, 100);
    make(y_, directions.size(), Data::uniform, kLarge);
    std::vector<std::uint64_t> starts(beams.stations + 1);
    for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = i * beams.elements;
    const auto offsets = allocate<std::uint64_t>(starts.size());
    must(cudaMemcpy(offsets.get(), starts.data(), sizeof(std::uint64_t) * starts.size(), cudaMemcpyHostToDevice));
    const PhasorBatch<float> batch{
        interleaved<3>(positions), interleaved<3>(directions), {offsets.get(), starts.size()}};
    const std::span sums(reinterpret_cast<Phasor<float>*>(results_), beams.stations * beams.direction_count);

    const Timed ours = timer_.launched([&] { device::phasor_sums(batch, sums, workspace_, stream_); }, 1);
    for (const auto& peer : {std::pair{"sincosf, a launch for each direction", &sincosf_by_direction},
                             {"sincosf, batched, a block for each sum", &sincosf_block_batch},
                             {"sincosf, batched, a thread for each sum", &sincosf_thread_batch}}) {
      compare("float32 phasors 500 x 61 x 10,000", 0, ours, peer.first,
              timer_.launched([&] { peer.second(beams, stream_); }, 1), 5);
    }
  }

 private:
  static constexpr std::size_t kScratchBytes = 1 << 25;

  static std::string label(const std::string& what, Data data) {
    return (sizeof(Real) == 4 ? "float32 " : "float64 ") + what + ", " + name_of(data);
  }

  void make(Real* x, std::size_t length, Data data, std::size_t first_index, Real scale = 1) {
    const unsigned blocks = (length + 255) / 256;
    fill<Real><<<blocks, 256, 0, stream_>>>(x, length, data, first_index, nullptr, scale);
    if (data != Data::mean_removed) return;
    device::mean(std::span(x, length), results_, workspace_, stream_);
    fill<Real><<<blocks, 256, 0, stream_>>>(x, length, data, first_index, results_, scale);
  }

  [[nodiscard]] std::span<std::byte> scratch() const { return {scratch_.get(), kScratchBytes}; }

  void against_cub(const std::string& name, int reals, const DeviceTimer::Call& ours) {
    compare(name, double{sizeof(Real)} * reals, timer_.launched(ours, 5), "CUB",
            timer_.launched([&] { must(cub_sum(scratch(), x_, reals, results_, stream_)); }, 5), kRounds);
  }

  void vectors(int length, Data data, const std::string& how, const std::function<Timed(DeviceTimer::Call)>& timed) {
    make(x_, length, data, 0);
    make(y_, length, data, kLarge);
    const std::span x(x_, length);
    const std::span y(y_, length);
    const double bytes = x.size_bytes();
    const auto blas_nrm2 = [&] {
      if constexpr (sizeof(Real) == 4) {
        must(cublasSnrm2(blas_, length, x_, 1, results_));
      } else {
        must(cublasDnrm2(blas_, length, x_, 1, results_));
      }
    };
    compare(label("sum", data) + how, bytes, timed([&] { device::sum(x, results_, workspace_, stream_); }), "CUB",
            timed([&] { must(cub_sum(scratch(), x_, length, results_, stream_)); }), kRounds);
    compare(label("dot", data) + how, 2 * bytes, timed([&] { device::dot(x, y, results_, workspace_, stream_); }),
            "CUB", timed([&] { must(cub_dot(scratch(), x_, y_, length, results_, stream_)); }), kRounds);
    compare(label("nrm2", data) + how, bytes, timed([&] { device::nrm2(x, results_, workspace_, stream_); }), "cuBLAS",
            timed(blas_nrm2), kRounds);
  }

  DeviceTimer timer_;
  cudaStream_t stream_ = timer_.stream();
  device::Workspace workspace_;
  cublasHandle_t blas_ = nullptr;
  std::shared_ptr<std::byte> scratch_ = allocate<std::byte>(kScratchBytes);
  std::shared_ptr<Real> memory_ = allocate<Real>(std::size_t{2} * kLarge + (1 << 21));
  Real* x_ = memory_.get();
  Real* y_ = x_ + kLarge;
  Real* results_ = y_ + kLarge;
};

void run_sections(const std::set<std::string>& chosen) {
  cudaDeviceProp properties;
  must(cudaGetDeviceProperties(&properties, 0));
  Suite<double> doubles;
  Suite<float> floats;
  const auto section = [&](const std::string& name, const char* title, const auto& run) {
    if (!chosen.empty() && !chosen.contains(name)) return;
    print_heading(std::string(properties.name) + ", " + title);
    run();
  };
  section("large", "2^28 values", [&] { doubles.large_vectors(), floats.large_vectors(); });
  section("small", "65,536 values", [&] { doubles.small_vectors(), floats.small_vectors(); });
  section("batches", "complex matrices", [&] { doubles.batches(), floats.batches(); });
  section("components", "other layouts", [&] { doubles.components(), floats.components(); });
  section("phasors", "phasor sums", [&] { floats.phasors(); });
}

}  // namespace
}  // namespace lockstep::reduce::benchmark

int main(int argc, char** argv) {
  try {
    lockstep::reduce::benchmark::run_sections({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
