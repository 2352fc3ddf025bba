#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

#include "lockstep/backend/cpu/passes.hpp"
#include "lockstep/backend/domain_backend.hpp"

namespace lockstep::cpu {

/// The pairs among a domain's own atoms are in half lists as ever. Those with ghosts are in lists of their own, so the
/// first can be begun while the ghosts are on their way.
template <class Real>
class CpuDomain final : public CpuBackend<Real>, public DomainBackend {
  using Base = CpuBackend<Real>;
  using Base::arrays, Base::atoms_, Base::costs_, Base::kernels_, Base::lists_, Base::parts_, Base::results_,
      Base::team_;
  using Result = typename Base::Result;

 public:
  CpuDomain(const Problem& problem, const Atoms& atoms, std::uint32_t owned, const Kernels<Real>& kernels,
            reduce::InstructionSet instruction_set, int threads)
      : Base(problem, atoms, {}, kernels, instruction_set, threads, owned) {
    settle();
  }

  Backend& local() override { return *this; }

  std::vector<double> pair_memory() override {
    return remember_pairs(arrays().tables.layers, arrays().count + atoms_.ghosts(), arrays().slot_of);
  }
  void recall_pairs(std::span<const double> memory) override {
    recall_pairs_into(arrays().tables.layers, arrays().count + atoms_.ghosts(), memory, arrays().slot_of);
  }

  bool reload(const Problem& problem, const Atoms& atoms, std::uint32_t owned) override {
    clear_sums();
    const std::uint32_t capacity = atoms_.capacity();
    this->tables_ = HostTables<Real>(problem);
    this->most_bonds_ = problem.bonded.most;
    atoms_.load(*this->tables_, atoms, owned);
    if (atoms_.capacity() != capacity) this->reserve_sums();
    this->divide_evenly();
    this->forget_links();
    settle();
    return true;
  }

  std::vector<std::uint32_t> order() override {
    std::vector<std::uint32_t> indices(arrays().count);
    for (std::uint32_t slot = 0; slot < indices.size(); ++slot) indices[slot] = arrays().record[slot].index;
    return indices;
  }

  Vec3<std::uint32_t> drift() override {
    std::vector<Vec3<std::uint32_t>> of_parts(parts_.size());
    with_anchors([&](int part, const Vec3<std::uint32_t*> now) {
      const Record* const records = arrays().record;
      const Vec3<std::uint32_t>* const origins = origins_.data();
      Vec3<std::uint32_t> most{};
      for (std::uint32_t slot = parts_[part].first, end = parts_[part].real_end(arrays()); slot < end; ++slot) {
        for (int axis = 0; axis < 3; ++axis) {
          const std::uint32_t way = now[axis][slot] - origins[records[slot].index][axis];
          most[axis] = std::max(most[axis], std::min(way, -way));
        }
      }
      of_parts[part] = most;
    });
    Vec3<std::uint32_t> furthest{};
    for (const Vec3<std::uint32_t>& one : of_parts) {
      for (int axis = 0; axis < 3; ++axis) furthest[axis] = std::max(furthest[axis], one[axis]);
    }
    return furthest;
  }

  void set_exports(std::span<const std::uint32_t> indices) override {
    constexpr std::size_t kMostBytes = std::max(sizeof(Vec3<double>), sizeof(Motion<Real>));
    exports_.assign(indices.begin(), indices.end());
    outgoing_.resize(exports_.size() * kMostBytes);
    incoming_.resize(atoms_.ghosts() * kMostBytes);
    sort_halo();
  }

  CargoBuffers pack(Cargo cargo) override {
    const PairLayers<Real>& layers = arrays().tables.layers;
    if (cargo == Cargo::motions) return gather([&](std::uint32_t slot) { return layers.motions[slot]; });
    if (cargo == Cargo::slopes) return gather([&](std::uint32_t slot) { return layers.embedding_slopes[slot]; });
    return {outgoing_.data(), incoming_.data(), sizeof(Vec3<double>)};
  }

  void unpack(Cargo cargo) override {
    const PairLayers<Real>& layers = arrays().tables.layers;
    if (cargo == Cargo::motions)
      return scatter<Motion<Real>>([&](std::uint32_t slot, const Motion<Real>& one) { layers.motions[slot] = one; });
    if (cargo == Cargo::slopes)
      return scatter<Real>([&](std::uint32_t slot, Real slope) { layers.embedding_slopes[slot] = slope; });
    team_.each([&](int part) { place_ghosts(this->ghost_parts_[part]); });
  }

  void relist(const ListSettings& settings) override {
    if (groups_done_ > 0) clear_sums();
    this->settings_ = settings;
    this->is_stale_ = true;
  }

  void prepare_forces(const StepPlan& plan, const Pass& pass) override {
    const bool sorts = this->is_stale_;
    if (sorts && team_.size() > 1) clear_sums();
    this->prepare_pairs(plan, pass.clock);
    if (sorts) costs_.building += seconds_for([&] { sort_halo(); });
  }

  bool work_ahead(const StepPlan& plan) override {
    constexpr std::size_t kGroupsInATurn = 4000;
    static_assert(kGroupsInATurn % kGroupsAtOnce == 0);
    const PairLayers<Real>& layers = arrays().tables.layers;
    const bool is_possible = plan.fields.rows == nullptr && plan.motion.virial == BoxMotion::kNone && !plan.pauses &&
                             layers.motions == nullptr && layers.embeddings == nullptr && !arrays().is_wide_only;
    const auto is_unfinished = [&](const Part<Real>& part) { return part.pairs.groups > groups_done_; };
    if (!is_possible || this->is_stale_ || std::ranges::none_of(parts_, is_unfinished)) return false;
    for_each_timed([&](int part) {
      Part<Real> some = from_group(parts_[part], groups_done_);
      static_cast<LinkLists&>(some) = {};
      some.pairs.groups = std::min(some.pairs.groups, kGroupsInATurn);
      kernels_.add_forces(arrays(), some, nullptr);
    });
    groups_done_ += kGroupsInATurn;
    return true;
  }

  bool add_forces(const StepPlan& plan, ChannelSums& sums) override {
    if (arrays().is_wide_only) return false;
    const bool tallies = plan.motion.virial_components == 3;
    for_each_timed([&](int part) {
      Result& result = results_[part];
      reduce::Accumulator* const virial = tallies ? (result.sums = {}).data() : nullptr;
      const ForceReport inner = kernels_.add_forces(arrays(), from_group(parts_[part], groups_done_), virial);
      if (tallies) count_twice(virial);
      const ForceReport border = kernels_.add_forces(arrays(), lists_[part].border, virial);
      kernels_.add_forces(arrays(), lists_[part].foreign, nullptr);
      result.is_strained = inner.is_strained || border.is_strained;
      result.holds = inner.has_virial && border.has_virial;
    });
    groups_done_ = 0;
    is_strained_ = std::ranges::any_of(results_, &Result::is_strained);
    if (plan.motion.virial == BoxMotion::kNone) return true;
    if (!std::ranges::all_of(results_, &Result::holds)) return tally(false, sums);
    this->merge_sums(sums);
    return true;
  }

  DomainOutcome run_pass(StepPlan& plan, const Pass& pass, PassSums& sums) override {
    DomainOutcome outcome;
    outcome.is_strained = std::exchange(is_strained_, false);
    this->visit_atoms(plan, pass, sums, outcome,
                      {first_of_page_.data(), by_page_.data(), reinterpret_cast<Vec3<double>*>(outgoing_.data())});
    if (pass.moves) this->take_move(plan);
    outcome.is_stale = this->is_stale_;
    return outcome;
  }

  bool lists_hold() override {
    if (!this->is_stale_) this->check_runners();
    return !this->is_stale_;
  }

  void retreat() override { std::swap(arrays().position, arrays().next_position); }

  bool tally(bool is_by_atom, ChannelSums& sums) override {
    const auto from_lists = [&](int part, reduce::Accumulator* own) {
      const bool holds = kernels_.tally_interactions(arrays(), parts_[part], own);
      count_twice(own);
      return holds && kernels_.tally_interactions(arrays(), lists_[part].border, own);
    };
    if (is_by_atom) this->tally_by_atom(true);
    const bool holds = is_by_atom || (!arrays().is_wide_only && this->tally_parts(true, from_lists));
    this->merge_sums(sums);
    return holds;
  }

 private:
  static void count_twice(reduce::Accumulator* sums) {
    for (int channel = 0; channel < kInteractionChannels; ++channel)
      sums[channel].merge(reduce::Accumulator(sums[channel]));
  }

  static Part<Real> from_group(Part<Real> part, std::size_t group) {
    group = std::min(group, part.pairs.groups);
    part.pairs.owner += group;
    part.pairs.partner += 4 * group;
    part.pairs.groups -= group;
    return part;
  }

  /// With new atoms.
  void settle() {
    this->ghost_parts_.resize(parts_.size());
    const auto boundary = [&](std::size_t part) {
      return atoms_.first_ghost() + kPage * static_cast<std::uint32_t>(atoms_.ghost_pages() * part / parts_.size());
    };
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      this->ghost_parts_[part].first = boundary(part);
      this->ghost_parts_[part].end = boundary(part + 1);
    }
    origins_.resize(arrays().count);
    with_anchors([&](int part, const Vec3<std::uint32_t*> now) {
      for (std::uint32_t slot = parts_[part].first; slot < parts_[part].real_end(arrays()); ++slot)
        origins_[arrays().record[slot].index] = {now[0][slot], now[1][slot], now[2][slot]};
    });
    this->is_stale_ = true;
  }

  void sort_halo() {
    const std::uint32_t* const slot_of = arrays().slot_of;
    first_of_page_.assign(arrays().padded_count / kPage + 2, 0);
    for (const std::uint32_t index : exports_) ++first_of_page_[slot_of[index] / kPage + 2];
    std::partial_sum(first_of_page_.begin(), first_of_page_.end(), first_of_page_.begin());
    by_page_.resize(exports_.size() + Exports::kAhead);
    for (std::uint32_t place = 0; place < exports_.size(); ++place) {
      const std::uint32_t slot = slot_of[exports_[place]];
      by_page_[first_of_page_[slot / kPage + 1]++] = {slot, place};
    }
    source_of_ghost_.resize(atoms_.ghosts());
    for (std::uint32_t ghost = 0; ghost < atoms_.ghosts(); ++ghost)
      source_of_ghost_[slot_of[arrays().count + ghost] - atoms_.first_ghost()] = ghost;
  }

  /// In the order of the slots, and in stretches whose positions are still in the cache when their points are made.
  void place_ghosts(const Part<Real>& part) {
    const Vec3<double*> position = arrays().position;
    const std::byte* const from = incoming_.data();
    const std::uint32_t* const source = source_of_ghost_.data();
    const std::uint32_t first = atoms_.first_ghost();
    const std::uint32_t real_end = first + atoms_.ghosts();
    for (Part<Real> stretch = part; stretch.first < part.end; stretch.first = stretch.end) {
      stretch.end = std::min(stretch.first + 4 * kPage, part.end);
      for (std::uint32_t slot = stretch.first, end = std::min(stretch.end, real_end); slot < end; ++slot) {
        const std::byte* const one = from + std::size_t{source[slot - first]} * sizeof(Vec3<double>);
        for (int axis = 0; axis < 3; ++axis)
          std::memcpy(position[axis] + slot, one + axis * sizeof(double), sizeof(double));
      }
      kernels_.place(arrays(), stretch, {});
    }
  }

  /// Calls visit(part, anchors) for each part, with the present places of its slots.
  template <class Visit>
  void with_anchors(Visit visit) {
    anchors_.resize(std::size_t{3} * arrays().padded_count);
    Vec3<std::uint32_t*> now;
    for (int axis = 0; axis < 3; ++axis) now[axis] = anchors_.data() + axis * std::size_t{arrays().padded_count};
    team_.each([&](int part) {
      kernels_.place(arrays(), parts_[part], now);
      visit(part, now);
    });
  }

  void clear_sums() {
    const std::uint32_t from = groups_done_ > 0 ? 0 : arrays().padded_count;
    team_.each([&](int part) { lists_[part].clear_sums(arrays(), parts_[part], from, this->ghost_parts_.back().end); });
    groups_done_ = 0;
  }

  template <class Work>
  void for_each_timed(Work work) {
    costs_.pairs +=
        seconds_for([&] { team_.each([&](int part) { results_[part].seconds += seconds_for([&] { work(part); }); }); });
  }

  /// Calls work(at) for each of so many items.
  template <class Work>
  void share_out(std::size_t count, const Work& work) {
    team_.each([&](std::size_t part) {
      for (std::size_t at = count * part / parts_.size(), end = count * (part + 1) / parts_.size(); at < end; ++at)
        work(at);
    });
  }

  template <class Read>
  CargoBuffers gather(Read read) {
    constexpr std::size_t kBytes = sizeof(read(0));
    share_out(exports_.size(),
              [&, to = outgoing_.data(), slot_of = arrays().slot_of, indices = exports_.data()](std::size_t at) {
                const auto value = read(slot_of[indices[at]]);
                std::memcpy(to + at * kBytes, &value, kBytes);
              });
    return {outgoing_.data(), incoming_.data(), kBytes};
  }

  template <class Value, class Write>
  void scatter(Write write) {
    share_out(atoms_.ghosts(), [&, from = incoming_.data(), slots = arrays().slot_of + arrays().count](std::size_t at) {
      Value value;
      std::memcpy(&value, from + at * sizeof value, sizeof value);
      write(slots[at], value);
    });
  }

  std::vector<Vec3<std::uint32_t>> origins_;  // by index
  std::vector<std::uint32_t> anchors_;
  std::vector<std::uint32_t> exports_;
  std::vector<Exports::Entry> by_page_;
  std::vector<std::uint32_t> first_of_page_;
  std::vector<std::uint32_t> source_of_ghost_;  // by slot, its place in the messages
  std::vector<std::byte> outgoing_;
  std::vector<std::byte> incoming_;
  std::size_t groups_done_ = 0;  // of each part's pairs, ahead of the evaluation
  bool is_strained_ = false;
};

}  // namespace lockstep::cpu
