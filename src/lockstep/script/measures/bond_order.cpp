// The computes of the directions in which each atom's neighbours lie.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "lockstep/backend/pairs/pair_probe.hpp"
#include "lockstep/script/computes/pair_search.hpp"
#include "lockstep/script/computes/per_atom.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/measures/harmonics.hpp"
#include "lockstep/script/measures/host_threads.hpp"
#include "lockstep/script/measures/neighbour_shells.hpp"
#include "lockstep/script/measures/styles.hpp"

namespace lockstep::script {
namespace {

constexpr int kHighestOrderDegree = 200;

struct ShellRequest {
  std::size_t count;  ///< 0 for all within the cutoff
  double cutoff = 0;  ///< 0 for the pair style's

  void parse(std::string_view keyword, Arguments& arguments) {
    if (keyword == "cutoff") cutoff = arguments.positive("the cutoff");
    if (keyword == "nnn") count = arguments.accept("NULL") ? 0 : arguments.count("the number of neighbours");
  }
};

class ShellCompute : public PerAtomCompute, public PerState<Columns> {
 public:
  ShellCompute(Identity identity, const ShellRequest& shell) : PerAtomCompute(std::move(identity)), shell_(shell) {}

  void begin(Session& session) final { cutoff(session.workspace.definition()); }

  double cutoff(const System& system) const {
    const double range = shell_.cutoff > 0 ? shell_.cutoff : longest_pair_cutoff(system);
    if (range > 0) return range;
    throw Error(
        fmt::format("compute {} has no range; add `cutoff DISTANCE` to it, or define a pair style", identity().style));
  }

  const Columns& columns(Session& session) {
    return once(session, [&] { return measure(session.workspace.simulation); });
  }

 private:
  /// Appends a value for each column. The shell is not empty.
  virtual void describe(const Shell& shell, std::vector<double>& row) const = 0;

  bool has_formulas() const final { return false; }
  AtomValues values(Session& session, std::size_t index) final { return columns(session)[index]; }

  Columns measure(const Simulation& simulation) const {
    const System& system = simulation.system();
    const std::vector<Shell> shells = neighbour_shells(system, group(), cutoff(system), shell_.count);
    Columns found(offer().atom_columns, std::vector<double>(shells.size()));
    constexpr std::size_t kAtomsPerThread = 500;
    const std::size_t parts = thread_count(simulation, shells.size() / kAtomsPerThread);
    on_threads(parts, [&](std::size_t part) {
      std::vector<double> row;
      for (std::size_t atom = shells.size() * part / parts; atom < shells.size() * (part + 1) / parts; ++atom) {
        row.clear();
        if (!shells[atom].empty()) describe(shells[atom], row);
        for (std::size_t column = 0; column < row.size(); ++column) found[column][atom] = row[column] + 0.0;
      }
    });
    return found;
  }

  ShellRequest shell_;
};

class HexaticOrder final : public ShellCompute {
 public:
  HexaticOrder(Identity identity, const ShellRequest& shell, int degree)
      : ShellCompute(std::move(identity), shell), degree_(degree) {}

  Offer offer() const override { return {.atom_columns = 2}; }

 private:
  void describe(const Shell& shell, std::vector<double>& row) const override {
    Complex sum;
    for (const ShellMember& member : shell) {
      const Vec3<double>& d = member.separation;
      const double length = std::sqrt(d[0] * d[0] + d[1] * d[1]);
      if (length == 0) continue;
      const Complex direction{d[0] / length, d[1] / length};
      Complex power{1, 0};
      for (int factor = 0; factor < degree_; ++factor) power = power * direction;
      sum += power;
    }
    const auto count = static_cast<double>(shell.size());
    row.insert(row.end(), {sum.re / count, sum.im / count});
  }

  int degree_;
};

struct SteinhardtRequest {
  std::vector<int> degrees{4, 6, 8, 10, 12};
  bool has_w = false;
  bool has_w_hat = false;
  std::optional<int> components;  ///< their degree

  int highest_degree() const { return *std::max_element(degrees.begin(), degrees.end()); }
  std::size_t first_component() const { return degrees.size() * (1 + (has_w ? 1 : 0) + (has_w_hat ? 1 : 0)); }
  std::size_t columns() const { return first_component() + (components ? 2 * (2 * *components + 1) : 0); }

  void check() const {
    if (components && std::find(degrees.begin(), degrees.end(), *components) == degrees.end())
      throw Error(fmt::format("`components {}` must be one of the degrees", *components));
    if ((has_w || has_w_hat) && highest_degree() > ThirdOrderInvariant::kHighestDegree)
      throw Error(fmt::format("`wl` and `wl/hat` go up to degree {}", ThirdOrderInvariant::kHighestDegree));
  }
};

class SteinhardtOrder final : public ShellCompute {
 public:
  SteinhardtOrder(Identity identity, const ShellRequest& shell, const SteinhardtRequest& request)
      : ShellCompute(std::move(identity), shell), request_(request), harmonics_(request.highest_degree()) {
    if (!request.has_w && !request.has_w_hat) return;
    for (const int degree : request.degrees) invariants_.emplace_back(degree);
  }

  Offer offer() const override { return {.atom_columns = static_cast<int>(request_.columns())}; }
  const SteinhardtRequest& request() const { return request_; }

 private:
  void describe(const Shell& shell, std::vector<double>& row) const override {
    // Below this a Q is rounding error, and its components have no direction.
    constexpr double kLeastOrder = 1e-6;
    std::vector<Complex> sums(harmonics_.size());
    for (const ShellMember& member : shell) {
      const double length = std::sqrt(member.distance_squared);
      const Vec3<double>& d = member.separation;
      if (length > 0) harmonics_.add({d[0] / length, d[1] / length, d[2] / length}, sums);
    }
    row.resize(request_.columns());
    const std::size_t count = request_.degrees.size();
    std::vector<Complex> means;
    for (std::size_t at = 0; at < count; ++at) {
      const int degree = request_.degrees[at];
      Harmonics::extract(sums, degree, 1 / static_cast<double>(shell.size()), means);
      double square = 0;
      for (const Complex& mean : means) square += mean.re * mean.re + mean.im * mean.im;
      row[at] = std::sqrt(4 * std::numbers::pi / (2 * degree + 1) * square);
      const double scale = row[at] < kLeastOrder ? 0 : 1 / std::sqrt(square);
      const double w = invariants_.empty() ? 0 : invariants_[at](means);
      if (request_.has_w) row[count + at] = w;
      if (request_.has_w_hat) row[request_.first_component() - count + at] = w * scale * scale * scale;
      if (degree != request_.components) continue;
      for (std::size_t m = 0; m < means.size(); ++m) {
        row[request_.first_component() + 2 * m] = means[m].re * scale;
        row[request_.first_component() + 2 * m + 1] = means[m].im * scale;
      }
    }
  }

  SteinhardtRequest request_;
  Harmonics harmonics_;
  std::vector<ThirdOrderInvariant> invariants_;
};

/// The number of neighbours whose order is like the atom's own: ten Wolde's test for a crystal.
class ConnectedNeighbours final : public PerAtomCompute, public PerState<std::vector<double>> {
 public:
  ConnectedNeighbours(Identity identity, std::string source, double threshold, const Session& session)
      : PerAtomCompute(std::move(identity)), source_(std::move(source)), threshold_(threshold) {
    order(session);
  }

  Offer offer() const override { return {.atom_vector = true}; }
  void begin(Session& session) override { order(session); }

 private:
  SteinhardtOrder& order(const Session& session) const {
    auto* const found = dynamic_cast<SteinhardtOrder*>(&session.workspace.compute(source_));
    if (found != nullptr && found->request().components) return *found;
    throw Error(fmt::format("compute `{}` must be an orientorder/atom with `components DEGREE`", source_));
  }

  bool has_formulas() const override { return false; }

  AtomValues values(Session& session, std::size_t /*index*/) override {
    return once(session, [&] { return count(session); });
  }

  std::vector<double> count(Session& session) const {
    SteinhardtOrder& source = order(session);
    const auto components = std::span(source.columns(session)).subspan(source.request().first_component());
    const System& system = session.workspace.simulation.system();
    std::vector<double> counts(system.atoms.size());
    const PairSearch search(system, kGroupAll, source.cutoff(system));
    search.for_each_pair([&](std::uint32_t member, std::span<const PairSearch::Neighbour> neighbours) {
      const std::uint32_t one = search.members()[member].index;
      for (const PairSearch::Neighbour& neighbour : neighbours) {
        const std::uint32_t other = search.members()[neighbour.member].index;
        double product = 0;
        for (const std::vector<double>& component : components) product += component[one] * component[other];
        if (product <= threshold_) continue;
        ++counts[one];
        ++counts[other];
      }
    });
    return counts;
  }

  std::string source_;
  double threshold_;
};

int parse_order_degree(Arguments& arguments) {
  return static_cast<int>(arguments.integer("the degree", 0, kHighestOrderDegree));
}

ComputeMaker parse_hexorder_atom(Arguments& arguments) {
  ShellRequest shell{6};
  int degree = 6;
  while (!arguments.empty()) {
    const std::string_view keyword = arguments.keyword({"degree", "nnn", "cutoff"});
    if (keyword == "degree") degree = parse_order_degree(arguments);
    shell.parse(keyword, arguments);
  }
  return [=](Session& /*session*/, Identity identity) {
    return std::make_shared<HexaticOrder>(std::move(identity), shell, degree);
  };
}

std::vector<int> parse_order_degrees(Arguments& arguments) {
  // A count that is not known yet would leave the next words unexplained.
  if (arguments.peek().find(kSomeNumber) != std::string_view::npos) throw NotKnownYet();
  std::vector<int> degrees(arguments.integer("the number of degrees", 1, kHighestOrderDegree + 1));
  for (int& degree : degrees) degree = parse_order_degree(arguments);
  return degrees;
}

ComputeMaker parse_orientorder_atom(Arguments& arguments) {
  ShellRequest shell{12};
  SteinhardtRequest request;
  while (!arguments.empty()) {
    const std::string_view keyword =
        arguments.keyword({"cutoff", "nnn", "degrees", "wl", "wl/hat", "components", "chunksize"});
    if (keyword == "degrees") request.degrees = parse_order_degrees(arguments);
    if (keyword == "wl") request.has_w = arguments.yes_or_no(keyword);
    if (keyword == "wl/hat") request.has_w_hat = arguments.yes_or_no(keyword);
    if (keyword == "components") request.components = parse_order_degree(arguments);
    // A hint about memory, which cannot change a result.
    if (keyword == "chunksize") arguments.count("the number of atoms in a pass");
    shell.parse(keyword, arguments);
  }
  return [=](Session& /*session*/, Identity identity) {
    request.check();
    return std::make_shared<SteinhardtOrder>(std::move(identity), shell, request);
  };
}

}  // namespace

ComputeMaker parse_connected_neighbours(Arguments& arguments) {
  const std::string source = arguments.name("the id of a compute orientorder/atom");
  const double threshold = arguments.real("the threshold");
  return [=](Session& session, Identity identity) {
    if (!(std::abs(threshold) < 1)) throw Error(fmt::format("the threshold, {}, must be between -1 and 1", threshold));
    return std::make_shared<ConnectedNeighbours>(std::move(identity), source, threshold, session);
  };
}

std::vector<ComputeSyntax> bond_order_styles() {
  return {{"orientorder/atom",
           "[cutoff CUTOFF] [nnn N|NULL] [degrees N DEGREE...] [wl yes|no] [wl/hat yes|no] [components DEGREE] "
           "[chunksize N]",
           parse_orientorder_atom},
          {"hexorder/atom", "[cutoff CUTOFF] [nnn N|NULL] [degree DEGREE]", parse_hexorder_atom}};
}

}  // namespace lockstep::script
