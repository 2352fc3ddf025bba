// The part of Domain that takes steps.

#include "lockstep/parallel/domain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "lockstep/backend/host_passes.hpp"

namespace lockstep::parallel {

Domain::Domain(Ranks& ranks, Stock& stock, const Founding& founding)
    : ranks_(ranks),
      all_atoms_(stock.part(founding.atoms).count),
      population_(ranks, stock, unpack_constants(founding.constants)),
      placement_(ranks, founding.wishes, population_.problem, all_atoms_),
      territory_(ranks, population_.problem, founding.lists, placement_.is_on_gpu(), founding.wishes.tunes) {
  const Timer::time_point began = Timer::now();
  territory_.divide(stock.part(founding.atoms).items<Atom>());
  population_.deal(founding, territory_.lay_out({}));
  load_backend();
  territory_.note_migration(std::chrono::duration<double>(Timer::now() - began).count() / 4);
}

void Domain::load_backend() {
  columns_.clear();
  fields_.reset();
  if (!backend_ || !backend_->reload(population_.problem, population_.atoms, population_.owned)) {
    if (backend_) earlier_costs_ = costs();
    backend_.reset();
    backend_ = placement_.make_backend(population_.problem, population_.atoms, population_.owned);
  }
  backend_->set_exports(population_.halo.exports);
  for (auto& [key, values] : population_.columns) keep_column(key, std::move(values));
}

void Domain::attach(StepPlan& plan) {
  for (const Cell cell : plan.column_cells)
    plan.cells[cell] =
        std::bit_cast<double>(columns_.at(std::bit_cast<ColumnKey>(given_->plan.cells[cell]))->address());
  if (plan.fields.rows == nullptr) return;
  fields_ = backend_->local().keep(given_->fields);
  plan.fields.rows = fields_->address();
}

RunResult Domain::run(const RunOrder& given) {
  given_ = &given;
  RunResult result{{}, given};
  StepPlan& plan = result.order.plan;
  result.order.attach_feeds();
  attach(plan);
  noted_ = Timer::now();
  noted_waiting_ = ranks_.waited();
  result.outcome = run_passes(plan, result.order.sequence, [&](const Pass& pass, PassSums& sums, Outcome& outcome) {
    take_pass(plan, pass, sums, outcome);
  });
  catch_up_ghosts(plan);
  note_time();
  for (const Cell cell : plan.column_cells) plan.cells[cell] = given.plan.cells[cell];
  if (std::exchange(has_new_load_, false)) {
    const BackendStatistics own = backend_->local().statistics();
    const HaloPlan& halo = population_.halo;
    loads_ = ranks_.gather_everywhere(Load{own.bytes + (population_.atoms.size() + population_.owned) * sizeof(Atom),
                                           population_.owned, population_.atoms.size() - population_.owned,
                                           halo.exports.size(), halo.peers.size(), own.threads, seconds_waiting_,
                                           seconds_migrating_});
  }
  return result;
}

void Domain::take_pass(StepPlan& plan, const Pass& pass, PassSums& sums, Outcome& outcome) {
  if (pass.computes_forces) evaluate_forces(plan, pass);
  DomainOutcome own = backend_->run_pass(plan, pass, sums);
  const auto work_ahead = [&] { return pass.ends_step && !own.fault && backend_->work_ahead(plan); };
  if (pass.moves && !backend_->lets_ghosts_lag()) {
    exchange(Cargo::positions, work_ahead);
    own.is_stale = own.is_stale || (!own.fault && !backend_->lists_hold());
  }
  // MPI libraries differ on the order of numbers with the top bit set.
  constexpr std::uint64_t kNoFault = std::uint64_t{1} << 32;
  std::uint64_t news[] = {own.fault ? kNoFault - own.fault.key : 0, own.is_strained, own.has_left, own.is_stale};
  ranks_.begin().keep_largest(news);
  if (pass.gathers) ranks_.begin().merge({sums.data(), plan.operations[pass.stop].sums});
  ranks_.wait(work_ahead);

  if (news[0] != 0) outcome.fault.key = kNoFault - news[0];
  outcome.is_strained |= news[1] != 0;
  outcome.has_left |= news[2] != 0;
  is_stale_ |= news[3] != 0;
  if (!pass.moves) return;
  if (outcome.fault) return backend_->retreat();
  do_ghosts_lag_ = backend_->lets_ghosts_lag();
  if (const MovingBox* const box = moving_box(plan)) {
    territory_.set_box(box->shape);
    population_.problem.box.set_shape(box->shape);
  }
}

void Domain::evaluate_forces(StepPlan& plan, const Pass& pass) {
  if (do_ghosts_lag_ && !is_stale_) backend_->begin_interior(plan, pass);
  catch_up_ghosts(plan);
  if (std::exchange(is_stale_, false)) rebuild(plan);
  backend_->prepare_forces(plan, pass);
  if (!population_.problem.baths.empty()) exchange(Cargo::motions);
  if (!population_.problem.embeddings.empty()) exchange(Cargo::slopes);
  ChannelSums sums;
  const bool needs_virial = plan.motion.virial != BoxMotion::kNone;
  if (needs_virial) sums = {};
  const bool holds = backend_->add_forces(plan, sums);
  if (needs_virial) give_virial(total(holds, sums, kVirial, plan.motion.virial_components), plan);
}

void Domain::catch_up_ghosts(const StepPlan& plan) {
  if (std::exchange(do_ghosts_lag_, false)) exchange(Cargo::positions, [&] { return backend_->work_ahead(plan); });
}

void Domain::rebuild(StepPlan& plan) {
  note_time();
  if (territory_.needs_migration(backend_->drift())) {
    const Timer::time_point began = Timer::now();
    backend_->local().store(population_.atoms);
    for (auto& [key, values] : population_.columns) values = own_values(key);
    population_.migrate(backend_->order(), territory_.lay_out(std::span(population_.atoms).first(population_.owned)));
    load_backend();
    attach(plan);
    ++migrations_;
    noted_ = Timer::now();
    noted_waiting_ = ranks_.waited();
    const double seconds = std::chrono::duration<double>(noted_ - began).count();
    territory_.note_migration(seconds);
    seconds_migrating_ += seconds;
  }
  backend_->relist(territory_.lists_for(population_.span()));
  has_new_load_ = true;
}

void Domain::exchange(Cargo cargo, const std::function<bool()>& meanwhile) {
  population_.begin_halo(backend_->pack(cargo));
  ranks_.wait(meanwhile);
  backend_->unpack(cargo);
}

/// Of some channels. The others mean nothing.
Totals Domain::total(bool holds, ChannelSums& sums, int first, int count) {
  std::uint64_t fails = holds ? 0 : 1;
  ranks_.begin().keep_largest({&fails, 1});
  ranks_.begin().merge(std::span(sums).subspan(first, count));
  ranks_.wait();
  if (fails != 0) return total(backend_->tally(true, sums), sums, first, count);
  Totals totals{};
  for (int channel = first; channel < first + count; ++channel)
    totals.channel[channel] = finish_total(channel, sums[channel].round(), true);
  return totals;
}

Totals Domain::observe() {
  ChannelSums sums{};
  return total(backend_->tally(false, sums), sums, 0, kChannels);
}

void Domain::set_lists(const ListSettings& lists) { territory_.set_lists(lists); }

void Domain::note_time() {
  const Timer::time_point before = std::exchange(noted_, Timer::now());
  const double idle = ranks_.waited() - std::exchange(noted_waiting_, ranks_.waited());
  territory_.note_steps(std::chrono::duration<double>(noted_ - before).count(), idle);
  seconds_waiting_ += idle;
}

BackendStatistics Domain::statistics() const {
  BackendStatistics all = backend_->local().statistics();
  all.name += fmt::format(" on the first of {} ranks", ranks_.size());
  if (loads_.empty()) return all;
  all.bytes = loads_.front().bytes;
  for (const Load& load : std::span(loads_).subspan(1)) {
    all.threads += load.threads;
    all.bytes_of_other_ranks.push_back(load.bytes);
  }
  const auto least = [&](auto field) { return std::ranges::min(loads_, {}, field).*field; };
  const auto most = [&](auto field) { return std::ranges::max(loads_, {}, field).*field; };
  const Vec3<int>& counts = territory_.counts();
  all.traffic = fmt::format(
      "Domains = {} by {} by {}, of {} to {} atoms and at most {} ghosts\n"
      "Halo of a rank = at most {} messages and {} bytes a step{}\n"
      "Migrations = {} so far, in {:.3g} s; the ranks have waited {:.3g} to {:.3g} s\n{}",
      counts[0], counts[1], counts[2], least(&Load::owned), most(&Load::owned), most(&Load::ghosts), most(&Load::peers),
      most(&Load::exports) * sizeof(Vec3<double>), placement_.route(), migrations_, most(&Load::migrating),
      least(&Load::waiting), most(&Load::waiting), all.traffic);
  return all;
}

Costs Domain::costs() const {
  const Costs now = backend_->local().costs();
  return {earlier_costs_.building + now.building, earlier_costs_.pairs + now.pairs,
          earlier_costs_.list_builds + now.list_builds};
}

}  // namespace lockstep::parallel
