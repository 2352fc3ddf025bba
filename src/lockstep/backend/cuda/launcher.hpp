#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstring>
#include <numbers>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "lockstep/backend/balance.hpp"
#include "lockstep/backend/cuda/card_sampler.hpp"
#include "lockstep/backend/cuda/launch.hpp"
#include "lockstep/backend/cuda/pair_room.hpp"
#include "lockstep/backend/cuda/read_back.hpp"
#include "lockstep/backend/cuda/relabelling.hpp"
#include "lockstep/backend/cuda/resources.hpp"
#include "lockstep/backend/cuda/shape.hpp"
#include "lockstep/backend/cuda/spans.hpp"
#include "lockstep/backend/frame.hpp"
#include "lockstep/backend/pairs/pair_memory.hpp"
#include "lockstep/backend/trials.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::gpu {

inline constexpr std::size_t kMostPlanBytes =
    StepPlan::kMostOperations * sizeof(Operation) + StepPlan::kMostCells * sizeof(double);
static_assert(sizeof(Operation) % sizeof(uint4) == 0 && kMostPlanBytes % sizeof(uint4) == 0);

/// About a tenth of a second, so that a card that drives a display is never held for long.
inline constexpr long long kMostCyclesPerLaunch = 200'000'000;
inline constexpr auto kCyclesPerTurn = static_cast<long long>(kMostCyclesPerLaunch * Trials::kTurnSeconds * 5);

class CardStorage final : public Storage {
 public:
  CardStorage(std::span<const std::byte> bytes, const Stream& stream)
      : stream_(stream), buffer_(Buffer::on_card(bytes.size(), stream)) {
    if (!bytes.empty()) stream.copy(buffer_.as<void>(), bytes.data(), bytes.size());
  }

  std::byte* address() override { return buffer_.as<std::byte>(); }
  void read(std::span<std::byte> to) override {
    if (!to.empty()) stream_.copy(to.data(), address(), to.size());
  }

 private:
  const Stream& stream_;
  Buffer buffer_;
};

inline cudaDeviceProp properties_of(int card) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, card), "starting");
  return properties;
}

/// Of the sphere, or in two dimensions the disc, that a list covers.
inline double list_volume(const CellGrid& grid, int dimension) {
  const double disc = std::numbers::pi * grid.radius_squared;
  return dimension == 2 ? disc : disc * std::sqrt(grid.radius_squared) * 4 / 3;
}

template <class Real, Scope ForScope>
const void* kernel_in(const Shape& shape) {
  return shape.is_resident ? step_kernel<Real, Resident, ForScope>() : step_kernel<Real, Streaming, ForScope>();
}

/// Only float32 has the narrower scopes.
template <class Real>
const void* choose_kernel(const Shape& shape, Scope scope) {
  if constexpr (std::is_same_v<Real, float>) {
    if (scope == Scope::lean) return kernel_in<Real, Scope::lean>(shape);
    if (scope == Scope::piston) return kernel_in<Real, Scope::piston>(shape);
    return scope == Scope::full ? kernel_in<Real, Scope::full>(shape) : kernel_in<Real, Scope::layered>(shape);
  } else {
    return kernel_in<Real, Scope::any>(shape);
  }
}

inline bool has_lean_styles(const Problem& problem) {
  return problem.has_lean_links() && problem.has_lean_pairs() && problem.shunning.empty();
}

inline PairSource choose_pair_source(const Problem& problem) {
  // A long cutoff would overstate the near forces so much that ordinary atoms took the wide path.
  constexpr double kLongestCutoff = 4;
  if (!problem.has_lean_pairs() || problem.cutoff > kLongestCutoff * problem.units.length) return PairSource::table;
  const FieldValues& table = problem.pairs;
  const std::size_t types = problem.masses.size();
  PairSource source = PairSource::one;
  for (std::size_t row = 0; row < table.fields.size() && types > 1; row += table.stride) {
    for (std::size_t column = 0; column < types * types; ++column) {
      if (table.fields[row + column] == table.fields[row + 1]) continue;
      if (column % (types + 1) != 0) return PairSource::table;
      source = PairSource::like_and_unlike;
    }
  }
  return source;
}

/// Keeps the atoms and their lists on a card, and launches the step kernel.
template <class Real>
class CudaBackend : public Backend {
 public:
  CudaBackend(const Problem& problem, const Atoms& atoms, const ListSettings& lists, int card, int sharers, bool tunes,
              std::optional<std::uint32_t> owned = {})
      : card_(card),
        sharers_(sharers),
        stream_(card),
        properties_(properties_of(card)),
        spreads_(owned ? std::vector<Spread>{{static_cast<std::uint32_t>(
                             std::min(properties_.multiProcessorCount, kMostBlocks))}}
                       : spreads_for(static_cast<std::uint32_t>(atoms.size()),
                                     std::clamp(properties_.multiProcessorCount / sharers, 1, kMostBlocks))),
        // The time of one sharer tells more of the others than of itself.
        trials_(tunes && sharers == 1 ? spreads_.size() : 1),
        link_counts_(problem),
        shape_(static_cast<std::uint32_t>(atoms.size()), link_counts_, spreads_.front()),
        // Half of a multiprocessor's memory is left to its cache.
        most_shared_bytes_(std::max(properties_.sharedMemPerBlockOptin / 2, kMostPlanBytes + sizeof(uint4))),
        // A domain's atoms change at each migration.
        of_atoms_(owned ? 0.125 : 0) {
    launch_.errand.is_given = owned.has_value();
    allocate_controls();
    load(problem, atoms, lists, owned.value_or(atoms.size()));
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes), "starting");
    pair_room_.emplace(stream_, 0.85 * static_cast<double>(free_bytes) / sharers_);
  }

  ~CudaBackend() override {
    cudaSetDevice(card_);
    cudaStreamSynchronize(stream_.get());
  }

  Outcome run(StepPlan& plan, PassSequence& sequence, bool then_observe) override {
    check(cudaSetDevice(card_), "starting");
    upload(plan);
    launch_.progress.sequence = sequence;
    const Findings before = report().findings;
    const auto outcome = [&] {
      const Findings& now = report().findings;
      return Outcome{now.fault, now.strains != before.strains, now.leavers != before.leavers};
    };
    // A sequence without forces would not fill new lists, and observe() may need them next.
    const bool keeps_lists =
        costs_.list_builds > 0 && !sequence.needs_forces() && sequence.clock().step == sequence.last_step();
    do {
      if (!keeps_lists) prepare_lists();
      launch(then_observe);
      if (launch_.motion.box != BoxMotion::kNone && !outcome().fault) follow_reported_box();
      if (!shape_.is_resident) balance_blocks();
    } while (!launch_.progress.sequence.is_done() && !outcome().fault && !outcome().has_left && !plan.pauses);
    sequence = launch_.progress.sequence;
    std::copy_n(reported_operations(), plan.operations.size(), plan.operations.begin());
    std::copy_n(reported_cells(), plan.cells.size(), plan.cells.begin());
    return outcome();
  }

  Totals observe() override {
    check(cudaSetDevice(card_), "starting");
    if (!launch_.observes) launch(true);
    return report().totals;
  }

  void store(Atoms& atoms) override {
    check(cudaSetDevice(card_), "starting");
    read_back_(atoms_on_card(), atoms, stream_);
  }

  std::vector<double> pair_memory() override {
    std::vector<double> memory;
    with_motions_on_host(false, [&](const PairLayers<Real>& layers, const std::uint32_t* slot_of) {
      memory = remember_pairs(layers, launch_.count, slot_of);
    });
    return memory;
  }

  void recall_pairs(std::span<const double> memory) override {
    with_motions_on_host(true, [&](const PairLayers<Real>& layers, const std::uint32_t* slot_of) {
      recall_pairs_into(layers, launch_.count, memory, slot_of);
    });
    if (launch_.tables.layers.motions != nullptr) launch_.observes = false;
  }

  Spans spans(AtomVector vector) override {
    check(cudaSetDevice(card_), "starting");
    return find_spans_(atoms_on_card(), launch_.count, vector, stream_);
  }

  Sampler& sampler() override {
    check(cudaSetDevice(card_), "starting");
    sampler_.look_at(atoms_on_card());
    return sampler_;
  }

  std::unique_ptr<Storage> keep(std::span<const std::byte> bytes) override {
    check(cudaSetDevice(card_), "starting");
    return std::make_unique<CardStorage>(bytes, stream_);
  }

  bool regroup(std::span<const GroupMask> groups) override {
    check(cudaSetDevice(card_), "starting");
    relabel_(launch_.sites[launch_.progress.moved] + launch_.stride, sizeof(uint4),
             offsetof(Site, groups) - sizeof(uint4), launch_.records[launch_.progress.sorted], groups, stream_);
    return true;
  }

  bool retie(const Problem& problem, const Atoms& atoms) override {
    if (launch_.slot_of == nullptr) return false;
    has_lean_styles_ = has_lean_styles(problem);
    check(cudaSetDevice(card_), "starting");
    reties_.begin();
    launch_.tables.take_links(problem.tables<Real>([&]<class T>(const std::vector<T>& values) {
      return static_cast<const T*>(reties_.copy_of(values.data(), values.size() * sizeof(T), stream_));
    }));
    link_counts_ = LinkCounts(problem);
    take_shape([&](std::size_t bytes) { return reties_.zeroed(bytes, stream_); });
    std::vector<std::uint32_t> types(atoms.size());
    for (std::size_t index = 0; index < atoms.size(); ++index) types[index] = atoms[index].type - 1;
    relabel_(launch_.points[launch_.progress.moved], sizeof(Point<Real>), offsetof(Point<Real>, type),
             launch_.records[launch_.progress.sorted], types, stream_);
    launch_.progress.is_stale = true;
    return true;
  }

  void set_lists(const ListSettings& settings) override { next_lists_ = settings; }

  BackendStatistics statistics() const override {
    std::size_t bytes = pair_room_->bytes() + cells_.bytes() + of_atoms_.bytes();
    for (const Buffer& buffer : of_shape_) bytes += buffer.bytes();
    for (const Buffer& buffer : fixed_) bytes += buffer.bytes();
    return {fmt::format("gpu {} ({})", card_, properties_.name), 1, bytes};
  }

  Costs costs() const override { return costs_; }

 protected:
  /// Takes these atoms instead of any that it holds, in the same memory if they fit.
  void load(const Problem& problem, const Atoms& atoms, const ListSettings& lists, std::uint32_t owned) {
    link_counts_ = LinkCounts(problem);
    has_lean_styles_ = has_lean_styles(problem);
    is_box_plain_ = is_box_plain_ && !problem.box.is_tilted();
    box_ = problem.box.shape();
    geometry_ = lists.geometry;
    next_lists_ = lists;
    launch_.count = static_cast<std::uint32_t>(atoms.size());
    launch_.owned = owned;
    launch_.progress.moved = launch_.progress.sorted = 0;
    of_atoms_.begin();
    launch_.tables = problem.tables<Real>([&]<class T>(const std::vector<T>& values) {
      return static_cast<const T*>(of_atoms_.copy_of(values.data(), values.size() * sizeof(T), stream_));
    });
    launch_.frame = frame_of(problem);
    launch_.next_space = launch_.tables.space;
    copy_first_columns(problem);
    allocate_atoms();
    lay_out();
    upload(atoms);
    if (pair_room_) pair_room_->forget_build();
  }

  template <class T>
  T* allocate(std::size_t count) {
    return fixed_.emplace_back(Buffer::on_card(count * sizeof(T), stream_)).template as<T>();
  }

  /// Until the next load().
  template <class T>
  T* allocate_for_atoms(std::size_t count) {
    return static_cast<T*>(of_atoms_.zeroed(count * sizeof(T), stream_));
  }

  template <class T>
  T* allocate_for_shape(std::size_t count) {
    return of_shape_.emplace_back(Buffer::on_card(count * sizeof(T), stream_)).template as<T>();
  }

  /// Calls work(layers, slot_of) with copies of the motions and baths, if there are any. Only a domain has `slot_of`.
  template <class Work>
  void with_motions_on_host(bool changes_them, Work work) {
    const PairLayers<Real>& on_card = launch_.tables.layers;
    if (on_card.motions == nullptr) return;
    check(cudaSetDevice(card_), "starting");
    std::vector<Motion<Real>> motions(launch_.count + 1);
    std::vector<Bath<Real>> baths(on_card.bath_count);
    stream_.copy(motions.data(), on_card.motions, motions.size() * sizeof motions[0]);
    stream_.copy(baths.data(), on_card.baths, baths.size() * sizeof baths[0]);
    PairLayers<Real> on_host = on_card;
    on_host.motions = motions.data();
    on_host.baths = baths.data();
    std::vector<std::uint32_t> slots(launch_.errand.is_given ? launch_.count : 0);
    if (!slots.empty()) stream_.copy(slots.data(), launch_.slot_of, slots.size() * sizeof slots[0]);
    work(on_host, slots.empty() ? nullptr : slots.data());
    if (!changes_them) return;
    stream_.copy(on_card.motions, motions.data(), motions.size() * sizeof motions[0]);
    stream_.copy(on_card.baths, baths.data(), baths.size() * sizeof baths[0]);
  }

  void load_kernel(const BoxMotion& motion) {
    is_box_plain_ = is_box_plain_ && motion.box == BoxMotion::kNone;
    const Scope narrowest = motion.virial_components == 3 ? Scope::piston : is_box_plain_ ? Scope::lean : Scope::full;
    const Scope widest = is_lean_style(launch_.tables.pairs.style) ? Scope::full : Scope::layered;
    const void* const kernel = choose_kernel<Real>(shape_, has_lean_styles_ ? narrowest : widest);
    if (std::exchange(kernel_, kernel) == kernel) return;
    check(cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(most_shared_bytes_)),
          "loading the kernel, which needs sm_75 or later");
  }

  /// Does what each block has done to its own copy.
  void follow_reported_box() {
    box_ = in_cells<MovingBox>(reported_cells(), launch_.motion.box).shape;
    launch_.next_space = launch_.tables.space = launch_.frame.template space<Real>(box_);
    const bool holds = launch_.frame.lets_follow(launch_.grid, launch_.next_space);
    if (!next_lists_ && (!holds || report().findings.outgrown_at == launch_.number)) next_lists_ = {geometry_, skin_};
  }

  Report& report() const { return *report_.as<Report>(); }
  Operation* reported_operations() const { return reinterpret_cast<Operation*>(&report() + 1); }
  double* reported_cells() const { return reinterpret_cast<double*>(reported_operations() + launch_.operation_count); }

  AtomsOnCard atoms_on_card() const {
    const Progress& progress = launch_.progress;
    return {launch_.sites[progress.moved],
            launch_.velocities[progress.sorted],
            launch_.velocities[1 - progress.sorted],
            launch_.records[progress.sorted],
            launch_.stride,
            reinterpret_cast<std::uint32_t*>(launch_.cell_and_rank),
            launch_.owned};
  }

  /// Were the atoms spread evenly over the span that they occupy.
  double expected_neighbours(const CellGrid& grid) const {
    double volume = 1;
    for (int axis = 0; axis < geometry_.dimension; ++axis) {
      volume *=
          std::min(geometry_.box_length[axis], geometry_.occupied[axis] + geometry_.cutoff) / geometry_.length_unit;
    }
    return launch_.count * std::min(1.0, list_volume(grid, geometry_.dimension) / volume);
  }

  void copy_first_columns(const Problem& problem) {
    const auto copy = [](Real* to, const FieldValues& table, std::size_t column) {
      for (std::size_t at = column; at < table.fields.size(); at += table.stride)
        *to++ = static_cast<Real>(table.fields[at]);
    };
    if (problem.has_lean_pairs()) copy(launch_.common_pair, problem.pairs, problem.masses.size() > 1 ? 1 : 0);
    copy(launch_.first_bond, problem.bonds, 0);
    launch_.first_mass = problem.masses.front();
    launch_.longest_cutoff = static_cast<Real>(problem.cutoff / problem.units.length);
    launch_.pair_source = choose_pair_source(problem);
  }

  void allocate_atoms() {
    const std::size_t slots = launch_.stride = slots_for(launch_.count);
    for (int copy = 0; copy < 2; ++copy) {
      launch_.sites[copy] = allocate_for_atoms<uint4>(2 * slots);
      launch_.points[copy] = allocate_for_atoms<Point<Real>>(slots);
      launch_.velocities[copy] = allocate_for_atoms<double>(3 * slots);
      launch_.records[copy] = allocate_for_atoms<Record>(slots);
    }
    launch_.anchors = allocate_for_atoms<Anchor>(slots);
    launch_.slot_of =
        allocate_for_atoms<std::uint32_t>(launch_.tables.has_topology() || launch_.errand.is_given ? slots : 0);
    launch_.cell_and_rank = allocate_for_atoms<uint2>(slots);
    launch_.lists.shape = allocate_for_atoms<RowShape>(slots);
  }

  void allocate_controls() {
    launch_.block_count = allocate<std::uint32_t>(kMostBlocks);
    launch_.busy_cycles = allocate<float>(kMostBlocks);
    launch_.lists.first_tile = allocate<std::uint32_t>(kMostBlocks + 1);
    launch_.plan = launch_.plan_on_card = allocate<uint4>(kMostPlanBytes / sizeof(uint4));
    launch_.sums = allocate<reduce::Accumulator>(std::size_t{3} * kChannels);
    launch_.barrier_counters = allocate<std::uint64_t>(std::size_t{2} * kCounterSpacing);
    launch_.findings = allocate<Findings>(1);
    const Findings nothing{};
    stream_.copy(launch_.findings, &nothing, sizeof nothing);
    report_ = Buffer::pinned(sizeof(Report) + kMostPlanBytes);
    report().findings = nothing;
    launch_.report = &report();
  }

  /// `allocate` as for Shape::allocate_links.
  void take_shape(const std::function<void*(std::size_t)>& allocate) {
    link_counts_.has_bond_types |= launch_.lists.bond_type != nullptr;
    shape_ = Shape(launch_.count, link_counts_, spreads_[spread_]);
    static_cast<LinkRows&>(launch_.lists) = shape_.allocate_links(allocate);
  }

  /// The atoms stay in their slots, whichever lanes and blocks they get.
  void lay_out() {
    spread_ = trials_.way();
    of_shape_.clear();
    take_shape([&](std::size_t bytes) { return allocate_for_shape<std::byte>(bytes); });
    launch_.lists.lane_bits = shape_.lane_bits;
    launch_.lists.stretches =
        allocate_for_shape<std::uint32_t>(shape_.is_resident ? 0 : std::size_t{shape_.tiles} * kWarp);
    first_tile_.clear();
    for (std::uint64_t block = 0; block <= shape_.blocks; ++block)
      first_tile_.push_back(shape_.tiles * block / shape_.blocks);
    upload_first_tiles();
    busy_cycles_.assign(shape_.blocks, 0);
    load_kernel(launch_.motion);
  }

  /// A chunk at a time, so that the host reads each atom once.
  void upload(const Atoms& atoms) {
    // Not a power of two, or the planes would evict each other from the host's cache.
    constexpr std::uint32_t kChunk = (1U << 14) + 96;
    struct Chunk {
      uint4 sites[2][kChunk];
      Record records[kChunk];
      Point<Real> points[kChunk];
      double velocities[3][kChunk];
    };
    static_assert(sizeof(Chunk) <= ReadBack::kLeastRoom);
    for (std::uint32_t first = 0; first < launch_.count; first += kChunk) {
      Chunk& chunk = *read_back_.room().template as<Chunk>();
      const std::uint32_t count = std::min(launch_.count - first, kChunk);
      for (std::uint32_t at = 0; at < count; ++at) {
        const Atom& atom = atoms[first + at];
        const auto site =
            std::bit_cast<TwoHalves>(Site{atom.position, static_cast<std::uint32_t>(atom.id), atom.groups});
        for (int plane = 0; plane < 2; ++plane) chunk.sites[plane][at] = site.half[plane];
        chunk.records[at] = {atom.image, first + at};
        chunk.points[at] = {{}, static_cast<BitsOf<Real>>(atom.type - 1)};
        for (int axis = 0; axis < 3; ++axis) chunk.velocities[axis][at] = atom.velocity[axis];
      }
      const auto send = [&]<class T>(T* to, const T* from) {
        check(cudaMemcpyAsync(to + first, from, count * sizeof(T), cudaMemcpyHostToDevice, stream_.get()), "copying");
      };
      for (int plane = 0; plane < 2; ++plane) send(launch_.sites[0] + plane * launch_.stride, chunk.sites[plane]);
      send(launch_.records[0], chunk.records);
      send(launch_.points[0], chunk.points);
      for (int axis = 0; axis < 3; ++axis) send(launch_.velocities[0] + axis * launch_.stride, chunk.velocities[axis]);
      check(cudaStreamSynchronize(stream_.get()), "copying");
    }
  }

  /// The card has the plan already if it is the one that it last reported.
  void upload(const StepPlan& plan) {
    const auto replace = [&](void* reported, const auto& values) {
      const std::size_t bytes = values.size() * sizeof values[0];
      if (bytes == 0 || std::memcmp(reported, values.data(), bytes) == 0) return bytes;
      std::memcpy(reported, values.data(), bytes);
      launch_.plan = reinterpret_cast<const uint4*>(reported_operations());
      return bytes;
    };
    launch_.operation_count = static_cast<int>(plan.operations.size());
    const std::size_t bytes = replace(reported_operations(), plan.operations) + replace(reported_cells(), plan.cells);
    launch_.plan_size = static_cast<int>((bytes + sizeof(uint4) - 1) / sizeof(uint4));
    launch_.pauses = plan.pauses;
    // A domain's virial comes from a tally of its own.
    launch_.motion = launch_.errand.is_given ? BoxMotion{plan.motion.box, plan.motion.carried} : plan.motion;
    launch_.pair_run = plan.pair_run;
    load_kernel(launch_.motion);
    launch_.fields = plan.fields;
    if (plan.fields.pair_bytes > 0) launch_.pair_source = PairSource::table;
    // With one type of bond the kernel would not read the table. The zeroed list names that type.
    if (Lists& lists = launch_.lists; plan.fields.bond_bytes > 0 && lists.bond_type == nullptr)
      lists.bond_type = allocate_for_shape<std::uint32_t>(std::size_t{shape_.tiles} * lists.bond_rows * kWarp);
  }

  /// Follows a new skin or spread, or makes room for crowded atoms. The kernel then lists again before it needs a pair.
  void prepare_lists() {
    if (trials_.way() != spread_) {
      lay_out();
      if (!next_lists_) next_lists_ = {geometry_, skin_};
    }
    const std::uint32_t longest = report().findings.longest;
    if (!next_lists_ && longest == 0) return;
    if (next_lists_) {
      geometry_ = next_lists_->geometry;
      skin_ = next_lists_->skin;
      follow_box(launch_.frame, box_, geometry_);
      launch_.tables.images = geometry_.images;
      launch_.grid = CellGrid::make(geometry_, launch_.count, skin_, shape_.rows_per_radius);
      next_lists_.reset();
      reserve_cells();
    }
    pair_room_->make(shape_,
                     {list_volume(launch_.grid, geometry_.dimension), expected_neighbours(launch_.grid), longest},
                     launch_.lists);
    report().findings.longest = 0;
    check(cudaMemsetAsync(&launch_.findings->longest, 0, sizeof(std::uint32_t), stream_.get()), "clearing memory");
    launch_.progress.is_stale = true;
  }

  /// Gives fewer tiles to the blocks that have been slow, through dense regions or a long way to memory.
  void balance_blocks() {
    constexpr double kLeastCycles = 1e7;  // to tell them apart, and to make up for the copy
    constexpr double kTolerance = 0.01;
    for (std::uint32_t block = 0; block < shape_.blocks; ++block) busy_cycles_[block] += report().busy_cycles[block];
    if (busy_cycles_[0] < kLeastCycles) return;
    if (balance(first_tile_, busy_cycles_, kTolerance)) upload_first_tiles();
    std::ranges::fill(busy_cycles_, 0);
  }

  void upload_first_tiles() {
    stream_.copy(launch_.lists.first_tile, first_tile_.data(), first_tile_.size() * sizeof(std::uint32_t));
  }

  void reserve_cells() {
    const std::size_t cells = std::size_t{launch_.grid.cell_count()} / 4 * 4 + 4;
    if (2 * cells * sizeof(std::uint32_t) <= cells_.bytes()) return;
    const std::size_t room = cells + cells / 16 * 4;
    cells_ = Buffer::on_card(2 * room * sizeof(std::uint32_t), stream_);
    launch_.cell_count = cells_.as<std::uint32_t>();
    launch_.cell_start = launch_.cell_count + room;
  }

  void launch(bool observes) {
    begin_launch(observes);
    await_report();
  }

  void begin_launch(bool observes) {
    launch_.observes = observes;
    ++launch_.number;
    launch_.most_cycles = trials_.is_in_round() ? kCyclesPerTurn : kMostCyclesPerLaunch;
    launched_ = std::chrono::steady_clock::now();
    std::size_t shared_bytes = (launch_.plan_size + 1) * sizeof(uint4);
    const std::size_t staged_bytes = sizeof(uint4) * launch_.lists.pair_rows * shape_.threads;
    const bool stages = shape_.is_resident && shared_bytes + staged_bytes <= most_shared_bytes_;
    launch_.lists.staging = stages ? shared_bytes / sizeof(uint4) : 0;
    shared_bytes += stages ? staged_bytes : 0;
    void* arguments[] = {&launch_};
    check(cudaLaunchCooperativeKernel(kernel_, shape_.blocks, shape_.threads, arguments, shared_bytes, stream_.get()),
          "launching the kernel");
  }

  void await_report() {
    // The report arrives some microseconds before the driver would say that the kernel has ended.
    const std::atomic_ref<std::uint32_t> reported(report().launch);
    for (std::uint32_t turn = 1; reported.load(std::memory_order_acquire) != launch_.number; ++turn) {
      // Simulations that share a card outnumber the cores.
      if (sharers_ > 1) std::this_thread::sleep_for(std::chrono::microseconds(50));
      if (turn % (sharers_ > 1 ? 1U << 12 : 1U << 22) == 0)
        check(cudaStreamSynchronize(stream_.get()), "running the kernel");
    }
    if (trials_.way() == spread_) {
      trials_.record(report().progress.sequence.clock().step - launch_.progress.sequence.clock().step,
                     std::chrono::duration<double>(std::chrono::steady_clock::now() - launched_).count());
    }
    if (report().list_builds > 0) pair_room_->note_build();
    launch_.plan = launch_.plan_on_card;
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
  const cudaDeviceProp properties_;
  const std::vector<Spread> spreads_;
  Trials trials_;
  std::size_t spread_ = 0;
  LinkCounts link_counts_;
  Shape shape_;
  bool has_lean_styles_ = false;
  bool is_box_plain_ = true;  // it has never been tilted, or moved
  const void* kernel_ = nullptr;
  BoxShape box_{};
  const std::size_t most_shared_bytes_;
  ListGeometry geometry_{};
  double skin_ = 0;
  std::optional<ListSettings> next_lists_;
  std::vector<std::uint32_t> first_tile_;
  std::vector<double> busy_cycles_;
  std::vector<Buffer> fixed_;
  RenewedArrays of_atoms_;
  std::vector<Buffer> of_shape_;
  std::optional<PairRoom> pair_room_;
  Buffer cells_;
  Buffer report_;
  ReadBack read_back_;
  SpanFinder find_spans_;
  Relabeller relabel_;
  RenewedArrays reties_{0.25};
  Launch<Real> launch_{};
  CardSampler<Real> sampler_{launch_, stream_};
  std::chrono::steady_clock::time_point launched_;
  Costs costs_;
};

}  // namespace lockstep::gpu
