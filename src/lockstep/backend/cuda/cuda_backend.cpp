#include "lockstep/backend/cuda/cuda_backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numbers>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/cuda/resources.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/numerics/quanta.hpp"

namespace lockstep {
namespace gpu {
namespace {

/// They must fit into shared memory.
constexpr std::size_t kMostOperations = 256;

/// An atom with more bonds than this in each lane takes the wide path, so that one hub cannot widen every list.
constexpr std::uint32_t kMostBondRows = 16;
constexpr std::uint32_t kMostNeighbours = kMostFastTerms - kMostBondRows * kWarp;

using SiteHalves = std::array<uint4, 2>;

int knob(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::atoi(value) : otherwise;
}

std::uint32_t divide_up(std::uint32_t a, std::uint32_t b) { return (a + b - 1) / b; }

/// Of the sphere, or in two dimensions the disc, that a list covers.
double list_volume(const CellGrid& grid, int dimension) {
  const double disc = std::numbers::pi * grid.radius_squared;
  return dimension == 2 ? disc : disc * std::sqrt(grid.radius_squared) * 4 / 3;
}

template <class Real>
class CudaBackend final : public Backend {
 public:
  CudaBackend(const Problem& problem, const Atoms& atoms, double skin, int card, int sharers)
      : card_(card), sharers_(sharers), stream_(card), geometry_(problem.geometry()), next_skin_(skin) {
    check(cudaGetDeviceProperties(&properties_, card), "starting");
    launch_.count = static_cast<std::uint32_t>(atoms.size());
    launch_.tables = problem.tables<Real>([&]<class T>(const std::vector<T>& values) -> const T* {
      T* copy = allocate<T>(values.size());
      if (!values.empty()) stream_.copy(copy, values.data(), values.size() * sizeof(T));
      return copy;
    });
    copy_first_columns(problem);
    choose_shape(problem);
    allocate_atoms(problem);
    upload(atoms);
  }

  ~CudaBackend() override {
    cudaSetDevice(card_);
    cudaStreamSynchronize(stream_.get());
    if (knob("LS_SHOW", 0))
      fmt::print(
          stderr,
          "[lanes {} blocks {}x{} rows {} cells {}x{}x{} builds {} build_us/each {:.1f} pair_us {:.0f} launches {}]\n",
          1 << launch_.lists.lane_bits, blocks_, threads_, launch_.lists.pair_rows, launch_.grid.cells[0],
          launch_.grid.cells[1], launch_.grid.cells[2], costs_.list_builds,
          costs_.building / blocks_ / 1980 / costs_.list_builds, costs_.pairs / blocks_ / 1980, launch_.number);
  }

  Outcome run(StepPlan& plan, PassSequence& sequence, bool then_observe) override {
    check(cudaSetDevice(card_), "starting");
    upload(plan);
    launch_.progress.sequence = sequence;
    const std::uint32_t strains = report().findings.strains;
    do {
      prepare_lists();
      launch(then_observe);
    } while (!launch_.progress.sequence.is_done() && !report().findings.fault);
    sequence = launch_.progress.sequence;
    std::copy_n(reported_operations(), plan.operations.size(), plan.operations.begin());
    return {report().findings.fault, report().findings.strains != strains};
  }

  Totals observe() override {
    check(cudaSetDevice(card_), "starting");
    if (!launch_.observes) launch(true);
    return report().totals;
  }

  void store(Atoms& atoms) override {
    check(cudaSetDevice(card_), "starting");
    const Progress& progress = launch_.progress;
    const std::vector<Record> records = download(launch_.records[progress.sorted], launch_.count);
    const std::vector<uint4> sites = download(launch_.sites[progress.moved], std::size_t{2} * launch_.stride);
    const std::vector<double> velocities =
        download(launch_.velocities[progress.sorted], std::size_t{3} * launch_.stride);
    const std::vector<double> forces =
        download(launch_.velocities[1 - progress.sorted], std::size_t{3} * launch_.stride);
    for (std::uint32_t slot = 0; slot < launch_.count; ++slot) {
      Atom& atom = atoms[records[slot].index];
      atom.image = records[slot].image;
      atom.position = std::bit_cast<Site>(SiteHalves{sites[slot], sites[slot + launch_.stride]}).position;
      for (int axis = 0; axis < 3; ++axis) {
        atom.velocity[axis] = velocities[slot + axis * launch_.stride];
        atom.force[axis] = forces[slot + axis * launch_.stride];
      }
    }
  }

  void set_skin(double skin) override { next_skin_ = skin; }

  BackendStatistics statistics() const override {
    std::size_t bytes = neighbours_.bytes() + cells_.bytes();
    for (const Buffer& buffer : fixed_) bytes += buffer.bytes();
    return {fmt::format("gpu {} ({})", card_, properties_.name), 1, bytes};
  }

  Costs costs() const override { return costs_; }

 private:
  template <class T>
  T* allocate(std::size_t count) {
    return fixed_.emplace_back(Buffer::on_card(count * sizeof(T), stream_)).template as<T>();
  }

  template <class T>
  std::vector<T> download(const T* from, std::size_t count) const {
    std::vector<T> values(count);
    stream_.copy(values.data(), from, count * sizeof(T));
    return values;
  }

  Report& report() const { return *report_.as<Report>(); }
  Operation* reported_operations() const { return reinterpret_cast<Operation*>(&report() + 1); }

  /// Were the atoms spread evenly.
  double expected_neighbours(const CellGrid& grid) const {
    double volume = 1;
    for (int axis = 0; axis < geometry_.dimension; ++axis) volume *= geometry_.box_length[axis] / geometry_.length_unit;
    return launch_.count * std::min(1.0, list_volume(grid, geometry_.dimension) / volume);
  }

  void copy_first_columns(const Problem& problem) {
    const auto copy = [](Real* to, const FieldValues& table) {
      for (std::size_t at = 0; at < table.fields.size(); at += table.stride)
        *to++ = static_cast<Real>(table.fields[at]);
    };
    copy(launch_.first_pair, problem.pairs);
    copy(launch_.first_bond, problem.bonds);
    launch_.first_mass = problem.masses.front();
  }

  /// A small system gives each atom as many lanes as there are threads for, and spreads over all multiprocessors.
  void choose_shape(const Problem& problem) {
    constexpr int kMostLaneBits = 4;
    constexpr std::uint32_t kLeastWarps = 4;
    constexpr std::uint32_t kLeastResidentBlocks = 4;  // on fewer, throughput matters more than latency
    Lists& lists = launch_.lists;
    const auto multiprocessors = static_cast<std::uint32_t>(std::max(1, properties_.multiProcessorCount / sharers_));
    const auto fits = [&](int lane_bits) {
      return std::uint64_t{launch_.count} << lane_bits <= std::uint64_t{multiprocessors} * Resident::kThreads;
    };
    is_resident_ = multiprocessors >= kLeastResidentBlocks && launch_.count <= Resident::kMostAtoms && fits(0);
    while (is_resident_ && lists.lane_bits < kMostLaneBits && fits(lists.lane_bits + 1)) ++lists.lane_bits;
    lists.lane_bits = knob("LS_LANES", lists.lane_bits);
    // Each of an atom's lanes searches rows of its own.
    rows_per_radius_ = knob("LS_REACH", lists.lane_bits == kMostLaneBits ? 2 : 1);
    lists.bond_rows = std::min(divide_up(problem.bonded.most, 1U << lists.lane_bits), kMostBondRows);

    lists.tiles = std::max(1U, divide_up(launch_.count, kWarp >> lists.lane_bits));
    lists.tiles_per_block = std::max(kLeastWarps, divide_up(lists.tiles, multiprocessors));
    blocks_ = divide_up(lists.tiles, lists.tiles_per_block);
    kernel_ = is_resident_ ? step_kernel<Real, Resident>() : step_kernel<Real, Streaming>();
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel_), "loading the kernel, which needs sm_75 or later");
    // No more warps than it takes to finish in the fewest rounds, so that the last round is as full as the others.
    const std::uint32_t rounds = divide_up(lists.tiles_per_block, attributes.maxThreadsPerBlock / kWarp);
    threads_ = knob("LS_T", kWarp * divide_up(lists.tiles_per_block, rounds));
    // Half of a multiprocessor's memory is left to its cache.
    most_shared_bytes_ = std::max(properties_.sharedMemPerBlockOptin / 2, (kMostOperations + 1) * sizeof(Operation));
    check(cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(most_shared_bytes_)),
          "loading the kernel");
    if (is_resident_) lists.tiles = blocks_ * lists.tiles_per_block;
  }

  void allocate_atoms(const Problem& problem) {
    // Idle lanes and the last test of a run read past the last atom.
    const std::size_t slots = launch_.stride = ((launch_.lists.tiles >> launch_.lists.lane_bits) + 2) * kWarp;
    for (int copy = 0; copy < 2; ++copy) {
      launch_.sites[copy] = allocate<uint4>(2 * slots);
      launch_.points[copy] = allocate<Point<Real>>(slots);
      launch_.velocities[copy] = allocate<double>(3 * slots);
      launch_.records[copy] = allocate<Record>(slots);
    }
    launch_.anchors = allocate<Anchor>(slots);
    launch_.slot_of = allocate<std::uint32_t>(problem.bonded.most > 0 ? slots : 0);
    launch_.cell_and_rank = allocate<uint2>(slots);
    launch_.block_count = allocate<std::uint32_t>(blocks_);

    Lists& lists = launch_.lists;
    const std::size_t bond_entries = std::size_t{lists.tiles} * lists.bond_rows * kWarp;
    lists.bond_partner = allocate<std::uint32_t>(bond_entries);
    lists.bond_type = allocate<std::uint32_t>(problem.bonds.columns > 1 ? bond_entries : 0);
    lists.stretches = allocate<std::uint32_t>(is_resident_ ? 0 : std::size_t{lists.tiles} * kWarp);
    lists.shape = allocate<RowShape>(slots);

    launch_.operations = allocate<Operation>(kMostOperations);
    launch_.sums = allocate<reduce::Accumulator>(std::size_t{3} * kChannels);
    launch_.barrier_counters = allocate<std::uint64_t>(std::size_t{2} * kCounterSpacing);
    launch_.findings = allocate<Findings>(1);
    const Findings nothing{};
    stream_.copy(launch_.findings, &nothing, sizeof nothing);
    report_ = Buffer::pinned(sizeof(Report) + kMostOperations * sizeof(Operation));
    launch_.report = &report();
  }

  void upload(const Atoms& atoms) {
    const auto send = [&]<class T>(T* to, auto field) {
      std::vector<T> values(atoms.size());
      for (std::uint32_t index = 0; index < atoms.size(); ++index) values[index] = field(atoms[index], index);
      stream_.copy(to, values.data(), values.size() * sizeof(T));
    };
    for (int plane = 0; plane < 2; ++plane) {
      send(launch_.sites[0] + plane * launch_.stride, [&](const Atom& atom, std::uint32_t /*index*/) {
        return std::bit_cast<SiteHalves>(Site{atom.position, static_cast<std::uint32_t>(atom.id), atom.groups})[plane];
      });
    }
    send(launch_.records[0], [](const Atom& atom, std::uint32_t index) { return Record{atom.image, index}; });
    send(launch_.points[0], [](const Atom& atom, std::uint32_t /*index*/) {
      return Point<Real>{{}, static_cast<BitsOf<Real>>(atom.type - 1)};
    });
    for (int axis = 0; axis < 3; ++axis) {
      send(launch_.velocities[0] + axis * launch_.stride,
           [&](const Atom& atom, std::uint32_t /*index*/) { return atom.velocity[axis]; });
    }
  }

  /// The card has the plan already if it is the one that it last reported.
  void upload(const StepPlan& plan) {
    if (plan.operations.size() > kMostOperations)
      throw Error(fmt::format("a GPU can run at most {} fixes", kMostOperations / 2));
    const std::size_t bytes = plan.operations.size() * sizeof(Operation);
    launch_.operation_count = static_cast<int>(plan.operations.size());
    if (bytes == 0 || std::memcmp(plan.operations.data(), reported_operations(), bytes) == 0) return;
    stream_.copy(launch_.operations, plan.operations.data(), bytes);
  }

  /// Follows a new skin, or makes room for a crowded atom. Either way the kernel lists again before it needs a pair.
  void prepare_lists() {
    const double old_volume = list_volume(launch_.grid, geometry_.dimension);
    double length = std::max(expected_length_, static_cast<double>(report().findings.longest));
    if (!next_skin_ && length <= launch_.lists.crowded_length) return;
    if (next_skin_) {
      launch_.grid =
          CellGrid::make(geometry_, launch_.count, *std::exchange(next_skin_, std::nullopt), rows_per_radius_);
      if (old_volume > 0) length *= list_volume(launch_.grid, geometry_.dimension) / old_volume;
      reserve_cells();
    }
    expected_length_ = std::max(length, expected_neighbours(launch_.grid) / neighbours_per_length());
    reserve_rows();
    launch_.progress.is_stale = true;
  }

  std::uint32_t neighbours_per_length() const { return is_resident_ ? 1 : Streaming::kNeighboursPerEntry; }

  void reserve_cells() {
    const std::size_t cells = std::size_t{launch_.grid.cell_count()} / 4 * 4 + 4;
    if (2 * cells * sizeof(std::uint32_t) <= cells_.bytes()) return;
    const std::size_t room = cells + cells / 16 * 4;
    cells_ = Buffer::on_card(2 * room * sizeof(std::uint32_t), stream_);
    launch_.cell_count = cells_.as<std::uint32_t>();
    launch_.cell_start = launch_.cell_count + room;
  }

  void reserve_rows() {
    Lists& lists = launch_.lists;
    // Lists grow before they are full, since an atom that does not fit is slow until they have. Rows that no atom
    // reaches cost memory but no time.
    const double limit = std::floor(static_cast<double>(kMostNeighbours) / neighbours_per_length());
    const double crowded = (is_resident_ ? 1.4 : 1.2) * expected_length_ + 24.0 / neighbours_per_length();
    lists.most_length = static_cast<std::uint32_t>(std::min(1.1 * crowded + 1, limit));
    lists.crowded_length = lists.most_length < limit ? static_cast<std::uint32_t>(crowded) : ~0U;
    lists.pair_rows = divide_up(lists.most_length, is_resident_ ? Resident::kNeighboursPerEntry << lists.lane_bits : 1);
    const std::size_t bytes = std::size_t{lists.tiles} * lists.pair_rows * kWarp * sizeof(uint4);
    if (bytes > neighbours_.bytes()) {
      neighbours_ = {};
      neighbours_ = Buffer::on_card(bytes, stream_);
      lists.neighbours = neighbours_.as<uint4>();
    }
    report().findings.longest = 0;
    check(cudaMemsetAsync(&launch_.findings->longest, 0, sizeof(std::uint32_t), stream_.get()), "clearing memory");
  }

  void launch(bool observes) {
    launch_.observes = observes;
    ++launch_.number;
    std::size_t shared_bytes = (launch_.operation_count + 1) * sizeof(Operation);
    const std::size_t staged_bytes = sizeof(uint4) * launch_.lists.pair_rows * threads_;
    const bool stages = knob("LS_STAGE", 1) && is_resident_ && shared_bytes + staged_bytes <= most_shared_bytes_;
    launch_.lists.staging = stages ? shared_bytes / sizeof(uint4) : 0;
    shared_bytes += stages ? staged_bytes : 0;
    void* arguments[] = {&launch_};
    check(cudaLaunchCooperativeKernel(kernel_, blocks_, threads_, arguments, shared_bytes, stream_.get()),
          "launching the kernel");
    // The report arrives some microseconds before the driver would say that the kernel has ended.
    const std::atomic_ref<std::uint32_t> reported(report().launch);
    for (std::uint32_t turn = 1; reported.load(std::memory_order_acquire) != launch_.number; ++turn) {
      // Simulations that share a card outnumber the cores.
      if (sharers_ > 1) std::this_thread::sleep_for(std::chrono::microseconds(50));
      if (turn % (sharers_ > 1 ? 1U << 12 : 1U << 22) == 0)
        check(cudaStreamSynchronize(stream_.get()), "running the kernel");
    }
    launch_.progress = report().progress;
    launch_.barrier = report().barrier;
    // The rest of the pair loop's time is latency, which a thinner skin does not shorten.
    const double per_pair_share = launch_.lists.lane_bits > 1 ? 0.6 : 1.0;
    costs_ = {static_cast<double>(report().findings.building_cycles),
              per_pair_share * static_cast<double>(report().findings.pair_cycles),
              costs_.list_builds + report().list_builds};
  }

  const int card_;
  const int sharers_;
  Stream stream_;
  cudaDeviceProp properties_{};
  const ListGeometry geometry_;
  std::optional<double> next_skin_;
  int rows_per_radius_ = 1;
  std::uint32_t blocks_ = 1;
  std::uint32_t threads_ = kWarp;
  std::size_t most_shared_bytes_ = 0;
  bool is_resident_ = false;
  const void* kernel_ = nullptr;
  double expected_length_ = 0;  // of the longest row
  std::vector<Buffer> fixed_;
  Buffer neighbours_;
  Buffer cells_;
  Buffer report_;
  Launch<Real> launch_{};
  Costs costs_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, const Atoms& atoms, double skin, int card,
                                           int sharers) {
  if (problem.precision == Precision::mixed)
    return std::make_unique<gpu::CudaBackend<float>>(problem, atoms, skin, card, sharers);
  return std::make_unique<gpu::CudaBackend<double>>(problem, atoms, skin, card, sharers);
}

}  // namespace lockstep
