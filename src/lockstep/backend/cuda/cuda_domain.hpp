#pragma once

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "lockstep/backend/cuda/halo.hpp"
#include "lockstep/backend/cuda/launcher.hpp"
#include "lockstep/backend/domain_backend.hpp"

namespace lockstep::gpu {

/// Ghosts are sorted in among a domain's own atoms, and the kernel is launched for one pass at a time.
template <class Real>
class CudaDomain final : public CudaBackend<Real>, public DomainBackend {
  using Base = CudaBackend<Real>;
  using Base::launch_, Base::report, Base::stream_;

 public:
  CudaDomain(const Problem& problem, const Atoms& atoms, std::uint32_t owned, int card, bool sends_from_card)
      : Base(problem, atoms, {}, card, 1, false, owned),
        sends_from_card_(sends_from_card),
        origins_(this->template allocate<Vec3<std::uint32_t>>(std::size_t{owned} + 1)) {
    Halo<Real>::note_origins(launch_, origins_, stream_);
  }

  // Its buffers go before the base's destructor has waited.
  ~CudaDomain() override { cudaStreamSynchronize(stream_.get()); }

  Backend& local() override { return *this; }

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
    exports_ = this->template allocate<std::uint32_t>(indices.size());
    if (!indices.empty()) stream_.copy(exports_, indices.data(), indices.size_bytes());
    const std::size_t most_bytes = std::max(sizeof(Vec3<double>), sizeof(Motion<Real>));
    const auto buffer = [&](std::size_t atoms) {
      const std::size_t bytes = (atoms + 1) * most_bytes;
      return sends_from_card_ ? Buffer::on_card(bytes, stream_) : Buffer::pinned(bytes);
    };
    outgoing_ = buffer(export_count_);
    incoming_ = buffer(launch_.count - launch_.owned);
  }

  CargoBuffers pack(Cargo cargo) override {
    Halo<Real>::pack(launch_, cargo, exports_, export_count_, outgoing_.as<void>(), stream_);
    // The last unpacking has then ended too.
    check(cudaStreamSynchronize(stream_.get()), "exchanging atoms");
    return {outgoing_.as<std::byte>(), incoming_.as<std::byte>(), Halo<Real>::bytes_per_atom(cargo)};
  }

  void unpack(Cargo cargo) override { Halo<Real>::unpack(launch_, cargo, incoming_.as<void>(), stream_); }

  void relist(const ListSettings& settings) override {
    if (this->next_lists_ || settings.skin != this->skin_) this->next_lists_ = settings;
    this->prepare_lists();
    launch_.progress.is_stale = true;
  }

  void prepare_forces(const StepPlan& plan, const Pass& pass) override {
    const PairLayers<Real>& layers = launch_.tables.layers;
    is_prepared_ = layers.motions != nullptr || layers.embeddings != nullptr || plan.motion.virial != BoxMotion::kNone;
    if (is_prepared_) send_on({true, true, false, pass}, plan);
  }

  bool add_forces(const StepPlan& plan, const Pass& /*pass*/, ChannelSums& sums) override {
    return plan.motion.virial == BoxMotion::kNone || tally(true, sums);
  }

  DomainOutcome run_pass(StepPlan& plan, const Pass& whole, PassSums& sums) override {
    const Findings before = report().findings;
    Pass pass = whole;
    pass.prepares = false;
    if (pass.is_general && pass.computes_forces) {
      send_on({true, !is_prepared_, true, pass.forces_alone()}, plan);
      pass.computes_forces = false;
    }
    // After a fault the kernel takes back its move, which here is left to retreat().
    const bool is_sound = !report().findings.fault;
    if (is_sound) send_on({true, !is_prepared_, true, pass}, plan);
    const Findings& now = report().findings;
    has_moved_ = pass.moves && !now.fault;
    if (pass.gathers && !now.fault) read_sums({sums.data(), plan.operations[pass.stop].sums});
    if (has_moved_ && launch_.motion.box != BoxMotion::kNone) this->follow_reported_box();
    this->balance_blocks();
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
  void send_on(const Errand& errand, const StepPlan& plan) {
    this->upload(plan);
    launch_.errand = errand;
    launch_.progress.sequence = PassSequence::once(plan, errand.pass.clock);
    this->launch(false);
  }

  /// Those of the last launch.
  void read_sums(std::span<reduce::Accumulator> sums) {
    stream_.copy(sums.data(), launch_.sums + (launch_.progress.sum_set + 2) % 3 * kChannels, sums.size_bytes());
  }

  const bool sends_from_card_;
  Vec3<std::uint32_t>* const origins_;  // by index, and then room for the drift
  std::uint32_t* exports_ = nullptr;
  std::uint32_t export_count_ = 0;
  Buffer outgoing_;
  Buffer incoming_;
  bool is_prepared_ = false;
  bool has_moved_ = false;
};

}  // namespace lockstep::gpu
