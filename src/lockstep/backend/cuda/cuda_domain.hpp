#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "lockstep/backend/cuda/cargo_bay.hpp"
#include "lockstep/backend/cuda/halo.hpp"
#include "lockstep/backend/cuda/launcher.hpp"
#include "lockstep/backend/cuda/tile_parts.hpp"
#include "lockstep/backend/domain_backend.hpp"

namespace lockstep::gpu {

/// Ghosts are sorted in among a domain's own atoms, and the kernel is launched for one pass at a time. A pass that
/// waits for ghosts takes two launches: for the interior while they travel, and then for the border.
template <class Real>
class CudaDomain final : public CudaBackend<Real>, public DomainBackend {
  using Base = CudaBackend<Real>;
  using Base::launch_, Base::report, Base::stream_;

 public:
  CudaDomain(const Problem& problem, const Atoms& atoms, std::uint32_t owned, int card, bool sends_from_card)
      : Base(problem, atoms, {}, card, 1, false, owned), bay_(card, stream_, sends_from_card) {
    note_origins();
  }

  Backend& local() override { return *this; }

  BackendStatistics statistics() const override {
    BackendStatistics own = Base::statistics();
    own.traffic = fmt::format("Overlap on the first rank = {} of {} evaluations, with an interior of {:.0f}%\n",
                              split_evaluations_, evaluations_, 100 * parts_.interior_share(stream_));
    return own;
  }

  bool reload(const Problem& problem, const Atoms& atoms, std::uint32_t owned) override {
    this->load(problem, atoms, {}, owned);
    note_origins();
    return true;
  }

  std::vector<std::uint32_t> order() override {
    std::vector<Record> records(launch_.count);
    if (!records.empty())
      stream_.copy(records.data(), launch_.records[launch_.progress.sorted], records.size() * sizeof(Record));
    std::vector<std::uint32_t> indices;
    indices.reserve(launch_.owned);
    for (const Record& record : records) {
      if (record.index < launch_.owned) indices.push_back(record.index);
    }
    return indices;
  }

  Vec3<std::uint32_t> drift() override {
    return Halo<Real>::drift(launch_, origins_, origins_ + launch_.owned, stream_);
  }

  void set_exports(std::span<const std::uint32_t> indices) override {
    export_count_ = static_cast<std::uint32_t>(indices.size());
    exports_ = this->template allocate_for_atoms<std::uint32_t>(indices.size());
    if (!indices.empty()) stream_.copy(exports_, indices.data(), indices.size_bytes());
    const std::size_t most_bytes = std::max(sizeof(Vec3<double>), sizeof(Motion<Real>));
    bay_.reserve(export_count_ * most_bytes, ghost_count() * most_bytes);
  }

  CargoBuffers pack(Cargo cargo) override {
    if (!is_split_) begin_packing(cargo);
    bay_.wait();
    return {bay_.outgoing(), bay_.incoming(), Halo<Real>::bytes_per_atom(cargo)};
  }

  void unpack(Cargo cargo) override {
    bay_.admit(ghost_count() * Halo<Real>::bytes_per_atom(cargo));
    Halo<Real>::unpack(launch_, cargo, bay_.arrived(), stream_);
  }

  bool lets_ghosts_lag() const override { return true; }

  /// Tiles of ghosts alone are left out. The first move after a sort is never split, so both copies have their ids and
  /// types.
  void begin_interior(const StepPlan& plan, const Pass& pass) override {
    if (needs_preparation(plan)) return;
    begin_packing(Cargo::positions);
    if (parted_build_ != this->costs_.list_builds) parts_.find(launch_, this->shape_, stream_);
    parted_build_ = this->costs_.list_builds;
    begin_part(TileParts::Part::interior, plan, first_launch_of(pass));
    is_split_ = true;
    ++split_evaluations_;
  }

  bool work_ahead(const StepPlan& /*plan*/) override { return is_split_ && stream_.is_busy(); }

  void relist(const ListSettings& settings) override {
    if (this->next_lists_ || settings.skin != this->skin_) this->next_lists_ = settings;
    this->prepare_lists();
    launch_.progress.is_stale = true;
  }

  void prepare_forces(const StepPlan& plan, const Pass& pass) override {
    ++evaluations_;
    if (!needs_preparation(plan)) return;
    give({true, true, false, pass}, plan);
    this->launch(false);
  }

  bool add_forces(const StepPlan& plan, ChannelSums& sums) override {
    return plan.motion.virial == BoxMotion::kNone || tally(true, sums);
  }

  DomainOutcome run_pass(StepPlan& plan, const Pass& whole, PassSums& sums) override {
    Pass pass = first_launch_of(whole);
    std::exchange(is_split_, false) ? finish_split(plan, pass, sums) : take(plan, pass, sums);
    // After a fault the kernel takes back its move, which here is left to retreat().
    if (whole.is_general && whole.computes_forces && !report().findings.fault) {
      pass = whole;
      pass.prepares = pass.computes_forces = false;
      take(plan, pass, sums);
    }
    const Findings now = report().findings;
    const Findings before = std::exchange(findings_, now);
    has_moved_ = whole.moves && !now.fault;
    if (has_moved_ && launch_.motion.box != BoxMotion::kNone) this->follow_reported_box();
    return {{now.fault, now.strains != before.strains, now.leavers != before.leavers},
            launch_.progress.is_stale || now.longest != 0 || this->next_lists_.has_value()};
  }

  void retreat() override { launch_.progress.moved ^= std::exchange(has_moved_, false) ? 1 : 0; }

  bool tally(bool /*is_by_atom*/, ChannelSums& sums) override {
    launch_.progress.sequence = {};
    this->launch(true);
    read_sums(sums);
    return true;
  }

 private:
  std::size_t ghost_count() const { return launch_.count - launch_.owned; }

  void note_origins() {
    origins_ = this->template allocate_for_atoms<Vec3<std::uint32_t>>(std::size_t{launch_.owned} + 1);
    Halo<Real>::note_origins(launch_, origins_, stream_);
  }

  void begin_packing(Cargo cargo) {
    Halo<Real>::pack(launch_, cargo, exports_, export_count_, bay_.packed(), stream_);
    bay_.dispatch(export_count_ * Halo<Real>::bytes_per_atom(cargo));
  }

  /// Whether a launch that needs the ghosts must come before the forces.
  bool needs_preparation(const StepPlan& plan) const {
    const PairLayers<Real>& layers = launch_.tables.layers;
    return layers.motions != nullptr || layers.embeddings != nullptr || plan.motion.virial != BoxMotion::kNone;
  }

  /// General operations take a launch of their own, after the forces.
  static Pass first_launch_of(Pass pass) {
    pass.prepares = false;
    return pass.is_general && pass.computes_forces ? pass.forces_alone() : pass;
  }

  void give(const Errand& errand, const StepPlan& plan) {
    this->upload(plan);
    launch_.errand = errand;
    launch_.progress.sequence = PassSequence::once(plan, errand.pass.clock);
  }

  void take(const StepPlan& plan, const Pass& pass, PassSums& sums) {
    give({true, !needs_preparation(plan), true, pass}, plan);
    this->launch(false);
    read_gathered(plan, pass, sums);
    this->balance_blocks();
  }

  void begin_part(TileParts::Part part, const StepPlan& plan, const Pass& pass) {
    give({true, true, true, pass}, plan);
    const Lists all = launch_.lists;
    parts_.choose(part, launch_.lists);
    this->begin_launch(false);
    launch_.lists = all;
  }

  /// The border begins where the interior began. It runs after a fault too, since it may have a lesser one.
  void finish_split(const StepPlan& plan, const Pass& pass, PassSums& sums) {
    const int moved = launch_.progress.moved;
    this->await_report();
    read_gathered(plan, pass, sums);
    const bool is_stale = std::exchange(launch_.progress.is_stale, false);
    launch_.progress.moved = moved;
    begin_part(TileParts::Part::border, plan, pass);
    this->await_report();
    launch_.progress.is_stale |= is_stale;
    if (report().findings.fault) launch_.progress.moved = moved;
    if (!pass.gathers) return;
    PassSums of_border{};
    read_gathered(plan, pass, of_border);
    for (int sum = 0; sum < plan.operations[pass.stop].sums; ++sum) sums[sum].merge(of_border[sum]);
  }

  void read_gathered(const StepPlan& plan, const Pass& pass, PassSums& sums) {
    if (pass.gathers) read_sums({sums.data(), plan.operations[pass.stop].sums});
  }

  /// Those of the last launch.
  void read_sums(std::span<reduce::Accumulator> sums) {
    stream_.copy(sums.data(), launch_.sums + (launch_.progress.sum_set + 2) % 3 * kChannels, sums.size_bytes());
  }

  CargoBay bay_;
  TileParts parts_;
  std::int64_t parted_build_ = 0;           // the build of the lists that those are for
  Vec3<std::uint32_t>* origins_ = nullptr;  // by index, and then room for the drift
  std::uint32_t* exports_ = nullptr;
  std::uint32_t export_count_ = 0;
  Findings findings_{};    // after the last pass
  bool is_split_ = false;  // the interior of a pass has begun
  bool has_moved_ = false;
  std::int64_t evaluations_ = 0;
  std::int64_t split_evaluations_ = 0;
};

}  // namespace lockstep::gpu
