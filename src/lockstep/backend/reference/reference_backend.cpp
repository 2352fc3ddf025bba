#include "lockstep/backend/reference/reference_backend.hpp"

#include <utility>
#include <vector>

#include "lockstep/backend/frame.hpp"
#include "lockstep/backend/host_passes.hpp"
#include "lockstep/backend/host_sampler.hpp"
#include "lockstep/backend/host_tables.hpp"
#include "lockstep/backend/pairs/pair_memory.hpp"
#include "lockstep/backend/reference/all_atoms.hpp"
#include "lockstep/backend/wide_path.hpp"

namespace lockstep {
namespace {

template <class Real>
class ReferenceBackend final : public Backend {
 public:
  ReferenceBackend(const Problem& problem, Atoms atoms)
      : box_(problem.box),
        frame_(frame_of(problem)),
        cutoff_(problem.cutoff),
        tables_(problem),
        atoms_(std::move(atoms)) {}

  Outcome run(StepPlan& plan, PassSequence& sequence, bool /*then_observe*/) override {
    return run_passes(plan, sequence, [&](const Pass& pass, PassSums& sums, Outcome& outcome) {
      if (pass.computes_forces) {
        follow_schedule(plan.fields, pass.clock.step, *tables_);
        compute_forces(plan.pair_run, pass.clock, outcome);
        if (plan.motion.virial != BoxMotion::kNone) give_virial(observe(), plan);
      }
      sums = {};
      const BoxShape shape = pass.moves && moving_box(plan) != nullptr ? moving_box(plan)->shape : box_.shape();
      next_space_ = frame_.space<Real>(shape);
      Atoms next = atoms_;
      for (std::size_t index = 0; index < next.size(); ++index) visit(plan, pass, next[index], index, sums, outcome);
      if (outcome.fault) return;
      atoms_ = std::move(next);
      box_.set_shape(shape);
      tables_->space = next_space_;
      tables_->images = count_images(frame_, shape, cutoff_);
    });
  }

  Totals observe() override {
    const AllAtoms view(atoms_, tables_->space);
    ChannelSums sums{};
    for (std::uint32_t slot = 0; slot < atoms_.size(); ++slot) {
      wide_tally(*tables_, view, slot, 0, kInteractionChannels, sums.data());
      const Atom& atom = atoms_[slot];
      for_each_product(scaled(tables_->masses[atom.type - 1].mass, atom.velocity), atom.velocity,
                       [&](int component, double term) { sums[kKinetic + component].add(term); });
    }
    return round_totals(sums, true);
  }

  void store(Atoms& atoms) override { atoms = atoms_; }

  std::vector<double> pair_memory() override { return remember_pairs(tables_->layers, atoms_.size()); }
  void recall_pairs(std::span<const double> memory) override {
    recall_pairs_into(tables_->layers, atoms_.size(), memory);
  }

  Spans spans(AtomVector vector) override {
    Spans spans;
    for (const Atom& atom : atoms_)
      spans.add(vector == AtomVector::position   ? atom.position
                : vector == AtomVector::velocity ? atom.velocity
                                                 : atom.force);
    return spans;
  }

  Sampler& sampler() override { return sampler_; }

  std::unique_ptr<Storage> keep(std::span<const std::byte> bytes) override { return keep_on_host(bytes); }

  void set_lists(const ListSettings& /*settings*/) override {}

  BackendStatistics statistics() const override {
    return {.name = "reference", .bytes = tables_.bytes() + 2 * atoms_.size() * sizeof(Atom)};
  }

  Costs costs() const override { return {}; }

 private:
  void compute_forces(const PairRun& run, Clock clock, Outcome& outcome) {
    const AllAtoms view(atoms_, tables_->space);
    const PairLayers<Real>& layers = tables_->layers;
    note_baths(layers, run, clock);
    for (std::uint32_t slot = 0; slot < atoms_.size(); ++slot) {
      const Atom& atom = atoms_[slot];
      note_standing_traits(*tables_, view, slot);
      if (layers.motions != nullptr) note_motion(layers, slot, run.felt(atom.position, atom.velocity), atom.id);
    }
    for (std::uint32_t slot = 0; slot < atoms_.size(); ++slot) {
      const WideForce result = wide_force<3>(*tables_, view, slot);
      atoms_[slot].force = result.force;
      outcome.is_strained |= result.is_strained;
      if (!result.is_finite()) outcome.fault.keep_least(Fault(Fault::Kind::force, atoms_[slot].id));
    }
  }

  void visit(StepPlan& plan, const Pass& pass, Atom& atom, std::size_t index, PassSums& sums, Outcome& outcome) const {
    AtomState<double> state =
        operate_on(atom, index, tables_->masses[atom.type - 1], box_.unwrapping(atom.image), plan, pass, sums);
    if (pass.moves && !pass.is_closing) {
      for (int axis = 0; axis < 3; ++axis) {
        if (next_space_.is_jump(axis, atom.position[axis], state.position[axis]))
          outcome.fault.keep_least(Fault(Fault::Kind::jump, atom.id));
      }
      outcome.has_left |= next_space_.has_left(state.position);
      bring_back(next_space_, moving_box(plan), (atom.groups & plan.motion.carried) != 0, state.position,
                 state.velocity, atom.image);
    }
    if (pass.moves) atom.position = state.position;
    atom.velocity = state.velocity;
    atom.force = state.force;
  }

  Box box_;
  Frame frame_;
  double cutoff_;
  HostTables<Real> tables_;
  Space<Real> next_space_{};
  Atoms atoms_;
  HostSampler sampler_;
};

}  // namespace

std::unique_ptr<Backend> make_reference_backend(const Problem& problem, const Atoms& atoms) {
  if (problem.precision == Precision::mixed) return std::make_unique<ReferenceBackend<float>>(problem, atoms);
  return std::make_unique<ReferenceBackend<double>>(problem, atoms);
}

}  // namespace lockstep
