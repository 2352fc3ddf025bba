#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "lockstep/backend/balance.hpp"
#include "lockstep/backend/cpu/kernels.hpp"
#include "lockstep/backend/cpu/list_sampler.hpp"
#include "lockstep/backend/cpu/part_lists.hpp"
#include "lockstep/backend/cpu/sorted_atoms.hpp"
#include "lockstep/backend/cpu/team.hpp"
#include "lockstep/backend/frame.hpp"
#include "lockstep/backend/host_passes.hpp"
#include "lockstep/backend/host_tables.hpp"
#include "lockstep/backend/pairs/pair_memory.hpp"
#include "lockstep/backend/pairs/traits.hpp"

namespace lockstep::cpu {

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Shares the passes and the lists among threads.
template <class Real>
class CpuBackend : public Backend {
 public:
  CpuBackend(const Problem& problem, const Atoms& atoms, const ListSettings& lists, const Kernels<Real>& kernels,
             reduce::InstructionSet instruction_set, int threads, std::optional<std::uint32_t> owned = {})
      : settings_(lists),
        frame_(frame_of(problem)),
        box_(problem.box.shape()),
        most_bonds_(problem.bonded.most),
        kernels_(kernels),
        instruction_set_(instruction_set),
        tables_(problem),
        atoms_(*tables_, atoms, owned),
        team_(threads),
        parts_(team_.size()),
        lists_(team_.size()),
        results_(team_.size()) {
    reserve_sums();
    divide_evenly();
  }

  Outcome run(StepPlan& plan, PassSequence& sequence, bool /*then_observe*/) override {
    return run_passes(plan, sequence, [&](const Pass& pass, PassSums& sums, Outcome& outcome) {
      if (pass.computes_forces) {
        prepare_pairs(plan, pass.clock);
        const bool has_virial = compute_forces(plan, outcome);
        if (plan.motion.virial != BoxMotion::kNone) give_virial(has_virial ? totals(false) : tally(false), plan);
      }
      visit_atoms(plan, pass, sums, outcome);
      if (!pass.moves || outcome.fault) return;
      take_move(plan);
      if (!is_stale_) check_runners();
    });
  }

  Totals observe() override { return tally(true); }

  void store(Atoms& atoms) override { atoms_.store(atoms); }

  std::vector<double> pair_memory() override { return remember_pairs(arrays().tables.layers, arrays().count); }
  void recall_pairs(std::span<const double> memory) override {
    recall_pairs_into(arrays().tables.layers, arrays().count, memory);
  }

  Spans spans(AtomVector vector) override {
    const Vec3<double*> values = vector == AtomVector::position   ? arrays().position
                                 : vector == AtomVector::velocity ? arrays().velocity
                                                                  : arrays().force;
    team_.each([&](int part) {
      Spans spans;
      for (std::uint32_t slot = parts_[part].first, end = parts_[part].real_end(arrays()); slot < end; ++slot)
        spans.add({values[0][slot], values[1][slot], values[2][slot]});
      results_[part].spans = spans;
    });
    Spans spans;
    for (const Result& result : results_) spans.merge(result.spans);
    return spans;
  }

  Sampler& sampler() override { return sampler_; }

  std::unique_ptr<Storage> keep(std::span<const std::byte> bytes) override { return keep_on_host(bytes); }

  bool regroup(std::span<const GroupMask> groups) override {
    for (std::uint32_t slot = 0; slot < arrays().count; ++slot)
      arrays().groups[slot] = groups[arrays().record[slot].index];
    return true;
  }

  bool retie(const Problem& problem, const Atoms& atoms) override {
    arrays().tables.take_links(*reties_.emplace(problem));
    most_bonds_ = problem.bonded.most;
    for (std::uint32_t slot = 0; slot < arrays().count; ++slot)
      arrays().type[slot] = atoms[arrays().record[slot].index].type - 1;
    forget_links();
    is_stale_ = true;
    return true;
  }

  void set_lists(const ListSettings& settings) override { settings_ = settings; }

  BackendStatistics statistics() const override {
    std::size_t bytes = tables_.bytes() + atoms_.bytes();
    for (std::size_t part = 0; part < parts_.size(); ++part) bytes += lists_[part].bytes(parts_[part]);
    return {fmt::format("cpu ({}, {} thread{})", reduce::name_of(instruction_set_), team_.size(),
                        team_.size() == 1 ? "" : "s"),
            team_.size(), bytes};
  }

  Costs costs() const override { return costs_; }

 protected:
  struct alignas(128) Result {
    PassReport report;
    bool is_strained = false;
    bool holds = true;
    double seconds = 0;
    Spans spans;
    ChannelSums sums{};
    static_assert(kMostSums <= kChannels);
  };

  Arrays<Real>& arrays() { return atoms_.arrays; }

  void reserve_sums() {
    for (std::size_t part = 0; part < parts_.size(); ++part)
      lists_[part].reserve(atoms_.capacity(), parts_[part], parts_.size() > 1);
  }

  void forget_links() {
    for (std::size_t part = 0; part < parts_.size(); ++part) lists_[part].forget_links(parts_[part]);
  }

  void divide_evenly() {
    const std::uint64_t pages = arrays().padded_count / kPage;
    first_page_.clear();
    for (std::size_t part = 0; part <= parts_.size(); ++part) first_page_.push_back(pages * part / parts_.size());
    for (Result& result : results_) result.seconds = 0;
    divide_atoms();
  }

  void visit_atoms(StepPlan& plan, const Pass& pass, PassSums& sums, Outcome& outcome, const Exports& exports = {}) {
    const MovingBox* const box = pass.moves ? moving_box(plan) : nullptr;
    if (box != nullptr) {
      arrays().next_space = frame_.space<Real>(box->shape);
      is_stale_ |= !frame_.lets_follow(arrays().grid, arrays().next_space);
    }
    const int sum_count = pass.gathers ? plan.operations[pass.stop].sums : 0;
    const PassWork work{plan.operations.data(), plan.cells.data(), pass, box, plan.motion.carried, exports};
    team_.each([&](int part) {
      Result& result = results_[part];
      std::fill_n(result.sums.begin(), sum_count, reduce::Accumulator{});
      result.report = kernels_.run_pass(arrays(), parts_.data(), team_.size(), part, work, result.sums.data());
    });
    for (const Result& result : results_) {
      outcome.fault.keep_least(result.report.outcome.fault);
      outcome.is_strained |= result.report.outcome.is_strained;
      outcome.has_left |= result.report.outcome.has_left;
      is_stale_ |= result.report.is_stale;
    }
    merge_sums({sums.data(), static_cast<std::size_t>(sum_count)});
  }

  void take_move(StepPlan& plan) {
    std::swap(arrays().position, arrays().next_position);
    if (moving_box(plan) == nullptr) return;
    box_ = moving_box(plan)->shape;
    arrays().tables.space = arrays().next_space;
  }

  /// `tally_interactions(part, sums)` returns whether its sums hold, and so does this.
  template <class Tally>
  bool tally_parts(bool with_kinetic, Tally tally_interactions) {
    team_.each([&](int part) {
      Result& result = results_[part];
      result.sums = {};
      if (with_kinetic) kernels_.tally_kinetic(arrays(), parts_[part], &result.sums[kKinetic]);
      result.holds = tally_interactions(part, result.sums.data());
    });
    return std::ranges::all_of(results_, &Result::holds);
  }

  void tally_by_atom(bool with_kinetic) {
    tally_parts(with_kinetic, [&](int part, reduce::Accumulator* sums) {
      for (std::uint32_t slot = parts_[part].first; slot < parts_[part].real_end(arrays()); ++slot)
        wide_tally_at(arrays(), slot, sums);
      return true;
    });
  }

  Totals tally(bool with_kinetic) {
    const auto from_lists = [&](int part, reduce::Accumulator* sums) {
      return kernels_.tally_interactions(arrays(), parts_[part], sums);
    };
    const bool is_wide = arrays().is_wide_only || !tally_parts(with_kinetic, from_lists);
    if (is_wide) tally_by_atom(with_kinetic);
    return totals(is_wide);
  }

  Totals totals(bool interactions_count_twice) const {
    ChannelSums sums;
    merge_sums(sums);
    return round_totals(sums, interactions_count_twice);
  }

  void merge_sums(std::span<reduce::Accumulator> sums) const {
    std::copy_n(results_.front().sums.begin(), sums.size(), sums.begin());
    for (std::size_t part = 1; part < results_.size(); ++part) {
      for (std::size_t sum = 0; sum < sums.size(); ++sum) sums[sum].merge(results_[part].sums[sum]);
    }
  }

  /// Gives fewer atoms to the parts that have been slow, through dense regions or a busy core.
  void divide_atoms() {
    std::vector<double> seconds;
    seconds.reserve(results_.size());
    for (Result& result : results_) seconds.push_back(std::exchange(result.seconds, 0));
    // Moving a boundary also moves memory between caches.
    constexpr double kTolerance = 0.03;
    if (first_page_.back() >= parts_.size()) balance(first_page_, seconds, kTolerance);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      parts_[part].first = kPage * first_page_[part];
      parts_[part].end = kPage * first_page_[part + 1];
    }
  }

  void check_runners() {
    if (std::ranges::all_of(results_, [](const Result& result) { return result.report.runners == 0; })) return;
    costs_.building += seconds_for([&] {
      team_.each([&](int part) {
        results_[part].holds = !kernels_.misses_a_pair(arrays(), parts_[part], results_[part].report.runners);
      });
    });
    is_stale_ = !std::ranges::all_of(results_, &Result::holds);
  }

  void note_traits(const PairRun& run, Clock clock) {
    const PairLayers<Real>& layers = arrays().tables.layers;
    const TraitKernels<Real>& kernels = *kernels_.traits;
    if (layers.motions != nullptr) {
      note_baths(layers, run, clock);
      team_.each([&](int part) { kernels.note_motions(arrays(), parts_[part], run); });
    }
    if (layers.embeddings == nullptr) return;
    costs_.pairs += seconds_for([&] {
      if (arrays().is_wide_only) return;
      team_.each([&](int part) {
        kernels.add_densities(arrays(), parts_[part]);
        kernels.add_densities(arrays(), lists_[part].border);
      });
    });
    team_.each([&](int part) { kernels.note_densities(arrays(), parts_.data(), team_.size(), part); });
  }

  void place(const Part<Real>& part, std::uint32_t real_end) {
    kernels_.place(arrays(), part, arrays().anchor);
    const PairLayers<Real>& layers = arrays().tables.layers;
    if (layers.charges == nullptr) return;
    for (std::uint32_t slot = part.first; slot < std::min(part.end, real_end); ++slot)
      layers.charges[slot] = layers.charge_of_index[arrays().record[slot].index];
  }

  void prepare_pairs(const StepPlan& plan, Clock clock) {
    follow_schedule(plan.fields, clock.step, arrays().tables);
    if (is_stale_) costs_.building += seconds_for([&] { build_lists(); });
    note_traits(plan.pair_run, clock);
  }

  /// Returns whether the parts' sums have the virial that the plan needs.
  bool compute_forces(const StepPlan& plan, Outcome& outcome) {
    if (arrays().is_wide_only) return false;
    const bool tallies = plan.motion.virial_components == 3;
    costs_.pairs += seconds_for([&] {
      team_.each([&](int part) {
        Result& result = results_[part];
        if (tallies) result.sums = {};
        result.seconds += seconds_for([&] {
          const ForceReport report =
              kernels_.add_forces(arrays(), parts_[part], tallies ? result.sums.data() : nullptr);
          result.is_strained = report.is_strained;
          result.holds = report.has_virial;
        });
      });
    });
    outcome.is_strained |= std::ranges::any_of(results_, &Result::is_strained);
    return std::ranges::all_of(results_, &Result::holds);
  }

  void build_lists() {
    divide_atoms();
    follow_box(frame_, box_, settings_.geometry);
    arrays().tables.images = settings_.geometry.images;
    arrays().grid = CellGrid::make(settings_.geometry, arrays().count + atoms_.ghosts(), settings_.skin, 1);
    atoms_.sort(team_, parts_, ghost_parts_,
                [&](const Part<Real>& part, std::uint32_t* cell) { kernels_.find_cells(arrays(), part, cell); });
    team_.each([&](int part) {
      place(parts_[part], arrays().count);
      if (!ghost_parts_.empty()) place(ghost_parts_[part], atoms_.first_ghost() + atoms_.ghosts());
    });
    is_stale_ = false;
    ++costs_.list_builds;

    arrays().is_wide_only = arrays().tables.is_thin();
    if (arrays().is_wide_only) {
      // They cannot follow a sort that they have missed.
      forget_links();
      return;
    }
    team_.each([&](int part) { lists_[part].build(arrays(), kernels_, parts_[part], atoms_.new_slots()); });
    // A guard could wrap around if an atom had twice kMostFastTerms pairs. Twenty-two balls of half the radius cover
    // its neighbourhood. The atoms in the fullest would all be neighbours, so their rows would hold a 44th of that
    // number.
    std::uint32_t longest_row = 0;
    for (std::size_t part = 0; part < parts_.size(); ++part)
      longest_row = std::max(longest_row, parts_[part].pairs.longest_row + lists_[part].border.pairs.longest_row);
    arrays().is_wide_only = most_bonds_ > kMostFastTerms || longest_row > kMostFastTerms / 22;
  }

  ListSettings settings_;
  const Frame frame_;
  BoxShape box_;
  std::uint32_t most_bonds_;
  const Kernels<Real>& kernels_;
  const reduce::InstructionSet instruction_set_;
  HostTables<Real> tables_;
  std::optional<HostTables<Real>> reties_;  // its links replace those
  SortedAtoms<Real> atoms_;
  Team team_;
  std::vector<Part<Real>> parts_;
  std::vector<Part<Real>> ghost_parts_;  // of a domain; they have only their slots
  ListSampler<Real> sampler_{team_, atoms_.arrays, parts_, kernels_};
  std::vector<PartLists<Real>> lists_;
  std::vector<Result> results_;
  std::vector<std::uint32_t> first_page_;
  bool is_stale_ = true;
  Costs costs_;
};

}  // namespace lockstep::cpu
