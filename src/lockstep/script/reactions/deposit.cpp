#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lockstep/io/text.hpp"
#include "lockstep/model/deposition.hpp"
#include "lockstep/model/limits.hpp"
#include "lockstep/script/checkpoint/archive.hpp"
#include "lockstep/script/commands/building.hpp"
#include "lockstep/script/commands/lengths.hpp"
#include "lockstep/script/reactions/intervener.hpp"
#include "lockstep/script/reactions/newcomers.hpp"
#include "lockstep/script/reactions/point_test.hpp"
#include "lockstep/script/reactions/styles.hpp"
#include "lockstep/script/reactions/templates.hpp"

namespace lockstep::script {
namespace {

struct DepositRequest {
  int count = 0;
  int type = 1;
  std::int64_t every = 1;
  std::int32_t seed = 1;
  std::string region;
  std::string molecules;
  bool reuses_ids = true;
  double rate = 0;
  LengthUnits units;
  PointTest test;
  Deposition how;
};

DepositRequest in_box_units(const Workspace& workspace, DepositRequest request) {
  const int up = workspace.definition().box.dimension - 1;
  const auto scale = [&](int axis, double& length) { length = request.units.to_box(workspace, axis, length); };
  Deposition& how = request.how;
  scale(up, request.rate);
  scale(0, how.clearance);
  if (how.bell) scale(0, how.bell->width);
  if (how.hover && how.hover->reach) scale(0, *how.hover->reach);
  for (int end = 0; end < 2 && how.hover; ++end) scale(up, how.hover->range[end]);
  for (int axis = 0; axis < 3; ++axis) {
    for (double& speed : how.velocity_ranges[axis]) scale(axis, speed);
    if (how.bell) scale(axis, how.bell->centre[axis]);
    if (how.target) scale(axis, (*how.target)[axis]);
  }
  return request;
}

void require_bounded(const Region& region, const std::string& name) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(region.lo[axis]) < 0.5 * Region::kFar && std::abs(region.hi[axis]) < 0.5 * Region::kFar) continue;
    throw Error(
        fmt::format("region `{}` has no end along {}, so no random point can be drawn from it; use EDGE for INF", name,
                    "xyz"[axis]));
  }
}

class Deposit final : public Intervener {
 public:
  Deposit(Session& session, Identity identity, const DepositRequest& request)
      : Intervener(std::move(identity), Turn::atoms),
        request_(in_box_units(session.workspace, request)),
        random_(request.seed),
        phase_((session.workspace.simulation.step() + 1) % request.every),
        began_(session.workspace.simulation.noise_step()) {
    find_kinds(session);
    require_bounded(session.workspace.region(request.region), request.region);
    if (request.how.velocity_ranges[2] != std::array<double, 2>{}) session.workspace.require_axis_of_motion(2);
    const auto& axis = request.how.axis;
    if (axis && session.workspace.definition().box.dimension == 2 && ((*axis)[0] != 0 || (*axis)[1] != 0))
      throw Error("in two dimensions a molecule can turn only about z");
    random_.discard(30);
    last_.cover(session.workspace.definition().atoms);
    recall(recalled(session, 8));
  }

  void prepare(Session& session) override {
    require_bounded(session.workspace.region(request_.region), request_.region);
    for (const Fix& fix : session.workspace.simulation.fixes()) {
      if (placed_ >= request_.count || !fix.is_one_of<Move, SelfSpring>() || (fix.group & (kGroupAll | group())) == 0)
        continue;
      throw Error(
          fmt::format("fix {} would add atoms to the group of fix {} ({}), which has no first position for them", id(),
                      fix.id, fix.style_name()));
    }
  }

  std::int64_t next_intervention(std::int64_t step) const override {
    if (placed_ >= request_.count) return kNever;
    return next_multiple(step + request_.every - phase_, request_.every) - request_.every + phase_;
  }

  void intervene(Session& session) override {
    Workspace& workspace = session.workspace;
    Deposition& how = request_.how;
    how.region = workspace.region(request_.region);
    how.test = request_.test.bound(session);
    // LAMMPS counts the rise from one interval before the first particle.
    const auto steps = static_cast<double>(workspace.simulation.noise_step() - began_ - 1 + request_.every);
    how.lift = steps * workspace.simulation.timestep() * request_.rate;
    if (const std::optional<Landing> landing = find_landing(workspace.simulation.system(), how, kinds_, random_)) {
      System& system = workspace.edit();
      if (request_.reuses_ids) last_ = {};
      last_.cover(system.atoms);
      stamp_.velocity = landing->velocity;
      add_molecules(system, kinds_[landing->kind], landing->positions, stamp_, last_);
      ++placed_;
      for (const auto& compute : workspace.computes) {
        if (auto* const keeper = dynamic_cast<KeepsOrigins*>(compute.get())) keeper->take_origins(session);
      }
    } else if (!std::exchange(has_warned_, true)) {
      session.log.warn(fmt::format("fix {} found no place in {} attempts at step {}, and tries again later (said once)",
                                   id(), how.attempts, workspace.simulation.step()));
    }
  }

  std::vector<double> memory() const override {
    const auto number = [](auto whole) { return static_cast<double>(whole); };
    return {number(placed_),
            number(phase_),
            number(began_),
            number(last_.atom),
            number(last_.molecule),
            number(random_.state()),
            number(random_.spare().has_value()),
            random_.spare().value_or(0)};
  }

  void archive_state(Session& /*session*/, Archive& archive) override {
    archive.within("placed", placed_, 0, kLargestAtomId).within("phase", phase_, 0, request_.every - 1);
    archive.within("last_atom", last_.atom, 0, kLargestAtomId)
        .within("last_molecule", last_.molecule, 0, kLargestAtomId);
    archive("began", began_)("has_warned", has_warned_);
    std::int32_t seed = random_.state();
    std::optional<double> spare = random_.spare();
    archive.within("random", seed, 1, SetupRandom::kLargestSeed)("spare_gaussian", spare);
    random_ = SetupRandom(seed, spare);
  }

  void reseed(std::int32_t seed, std::uint64_t noise_shift) override {
    random_ = SetupRandom(seed);
    began_ += noise_shift;
  }

  Offer offer() const override { return {.scalar = true}; }
  double scalar(Session& /*session*/) override { return static_cast<double>(placed_); }

 private:
  void find_kinds(Session& session) {
    std::vector<double>& shares = request_.how.shares;
    if (request_.molecules.empty()) {
      kinds_.emplace_back().atoms = {{.id = 1, .type = session.workspace.require_atom_type(request_.type)}};
      stamp_.has_molecule_numbers = false;
    } else {
      kinds_ = find_template(session, request_.molecules).molecules;
      for (const Molecule& kind : kinds_) stamp_ = stamp_for(session, kind, request_.type);
      if (shares.empty()) shares.assign(kinds_.size(), 1 / static_cast<double>(kinds_.size()));
      if (shares.size() != kinds_.size())
        throw Error(fmt::format("`molfrac` needs a share for each of the template's {} molecules", kinds_.size()));
    }
    stamp_.groups = kGroupAll | group();
  }

  void recall(const std::vector<double>& state) {
    if (state.empty()) return;
    const auto whole = [&](int index, double least, double most) {
      return static_cast<std::int64_t>(std::clamp(state[index], least, most));
    };
    placed_ = whole(0, 0, kLargestAtomId);
    phase_ = whole(1, 0, HUGE_VAL) % request_.every;
    began_ = whole(2, 0, HUGE_VAL);
    last_ = {static_cast<AtomId>(whole(3, 0, kLargestAtomId)), static_cast<std::int32_t>(whole(4, 0, kLargestAtomId))};
    random_ = SetupRandom(static_cast<std::int32_t>(whole(5, 1, SetupRandom::kLargestSeed)),
                          state[6] != 0 ? std::optional(state[7]) : std::nullopt);
  }

  DepositRequest request_;
  std::vector<Molecule> kinds_;
  Stamp stamp_;
  SetupRandom random_;
  std::int64_t phase_;   ///< the remainder of its steps, divided by the interval
  std::uint64_t began_;  ///< as a noise step
  std::int64_t placed_ = 0;
  LastIds last_;
  bool has_warned_ = false;
};

std::array<double, 2> parse_deposit_range(Arguments& arguments) {
  return {arguments.real("the least value"), arguments.real("the largest value")};
}

std::vector<double> parse_shares(Arguments& arguments) {
  std::vector<double> shares{parse_fraction(arguments)};
  while (io::parse_real(arguments.peek()) || arguments.peek().starts_with(kSomeNumber))
    shares.push_back(parse_fraction(arguments));
  if (std::abs(std::accumulate(shares.begin(), shares.end(), 0.0) - 1) > 1e-6)
    throw Error("the shares of `molfrac` must add up to 1");
  return shares;
}

void parse_deposit_keyword(Arguments& arguments, DepositRequest& request) {
  const std::string_view keyword =
      arguments.keyword({"region", "id", "global", "local", "near", "gaussian", "attempt", "rate", "vx", "vy", "vz",
                         "target", "mol", "molfrac", "orient", "var", "set", "units"});
  Deposition& how = request.how;
  request.test.parse(keyword, arguments);
  if (keyword == "region") request.region = arguments.word("the region");
  if (keyword == "id") request.reuses_ids = arguments.one_of("way to number", {"max", "next"}) == "max";
  if (keyword == "global") how.hover = {parse_deposit_range(arguments), {}};
  if (keyword == "local") how.hover = {parse_deposit_range(arguments), arguments.non_negative("the distance sideways")};
  if (keyword == "near") how.clearance = arguments.non_negative("the distance");
  if (keyword == "gaussian") how.bell = {parse_vector(arguments, "the centre"), arguments.non_negative("the width")};
  if (keyword == "attempt") how.attempts = arguments.count("the number of attempts");
  if (keyword == "rate") request.rate = arguments.real("the rate");
  if (keyword.size() == 2 && keyword[0] == 'v') how.velocity_ranges[keyword[1] - 'x'] = parse_deposit_range(arguments);
  if (keyword == "target") how.target = parse_vector(arguments, "the target");
  if (keyword == "mol") request.molecules = arguments.name("the template");
  if (keyword == "molfrac") how.shares = parse_shares(arguments);
  if (keyword == "orient") how.axis = unit_vector(parse_vector(arguments, "the axis"), "the axis");
  if (keyword == "units") request.units.parse(arguments);
}

}  // namespace

FixMaker parse_deposit(Arguments& arguments) {
  DepositRequest request;
  request.count = arguments.count("the number of particles", 0);
  request.type = static_cast<int>(arguments.integer("the atom type", 0, kMostAtomTypes));
  request.every = arguments.steps("the interval", 1);
  request.seed = arguments.seed();
  while (!arguments.empty()) parse_deposit_keyword(arguments, request);
  request.test.finish();
  if (request.region.empty()) throw SyntaxError("`region ID` must say where the particles go");
  if (request.molecules.empty() && !request.how.shares.empty()) throw SyntaxError("`molfrac` needs `mol TEMPLATE`");
  return [=](Session& session, Identity identity) {
    return std::make_shared<Deposit>(session, std::move(identity), request);
  };
}

}  // namespace lockstep::script
