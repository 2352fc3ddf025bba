// compute property/local and bond/local.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "lockstep/backend/bond_probe.hpp"
#include "lockstep/model/links.hpp"
#include "lockstep/model/spheres.hpp"
#include "lockstep/script/computes/per_state.hpp"
#include "lockstep/script/local/local_compute.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

struct LinkRow {
  AtomId owner = 0;
  int type = 0;  ///< negative if it is switched off
  std::array<const Atom*, 4> atoms{};
};

std::vector<LinkRow> links_within(const System& system, LinkKind kind, GroupMask group) {
  std::vector<LinkRow> rows;
  const auto add = [&](const auto& link, int type) {
    LinkRow row{link.*ends_of(link)[0], type};
    auto place = row.atoms.begin();
    for (const auto end : listed_ends_of(link)) {
      const std::optional<std::size_t> index = find_atom(system.atoms, link.*end);
      if (type == 0 || !index || (system.atoms[*index].groups & group) == 0) return;
      *place++ = &system.atoms[*index];
    }
    rows.push_back(row);
  };
  visit_links(system, kind, [&](const auto& active, const auto& idle) {
    for (const auto& link : active) add(link, link.type);
    for (const auto& link : idle) add(link, -link.type);
  });
  std::ranges::stable_sort(rows, {}, &LinkRow::owner);
  return rows;
}

class LinkCompute : public LocalCompute, public PerState<Columns> {
 public:
  LinkCompute(Identity identity, std::size_t width) : LocalCompute(std::move(identity)), width_(width) {}

  int local_width() const final { return static_cast<int>(width_); }

  std::vector<double> local_column(Session& session, int column_from_0) final {
    return once(session, [&] {
      Columns columns(width_);
      fill(session, columns);
      return columns;
    })[column_from_0];
  }

 protected:
  virtual void fill(Session& session, Columns& columns) const = 0;

 private:
  std::size_t width_;
};

struct LinkProperty {
  std::string_view name;
  LinkKind kind;
  int atom;  ///< from 1, or 0 for the type
};

constexpr LinkProperty kLinkProperties[] = {
    {"btype", LinkKind::bond, 0},      {"batom1", LinkKind::bond, 1},     {"batom2", LinkKind::bond, 2},
    {"atype", LinkKind::angle, 0},     {"aatom1", LinkKind::angle, 1},    {"aatom2", LinkKind::angle, 2},
    {"aatom3", LinkKind::angle, 3},    {"dtype", LinkKind::dihedral, 0},  {"datom1", LinkKind::dihedral, 1},
    {"datom2", LinkKind::dihedral, 2}, {"datom3", LinkKind::dihedral, 3}, {"datom4", LinkKind::dihedral, 4},
    {"itype", LinkKind::improper, 0},  {"iatom1", LinkKind::improper, 1}, {"iatom2", LinkKind::improper, 2},
    {"iatom3", LinkKind::improper, 3}, {"iatom4", LinkKind::improper, 4},
};

class LinkProperties final : public LinkCompute {
 public:
  LinkProperties(Identity identity, const std::vector<LinkProperty>& properties)
      : LinkCompute(std::move(identity), properties.size()), properties_(properties) {}

  bool holds_integers() const override { return true; }

 protected:
  void fill(Session& session, Columns& columns) const override {
    for (const LinkRow& row : links_within(session.workspace.simulation.system(), properties_[0].kind, group())) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        const int atom = properties_[column].atom;
        columns[column].push_back(atom == 0 ? row.type : row.atoms[atom - 1]->id);
      }
    }
  }

 private:
  std::vector<LinkProperty> properties_;
};

ComputeMaker parse_property_local(Arguments& arguments) {
  std::vector<LinkProperty> properties;
  do {
    properties.push_back(
        kLinkProperties[arguments.index_among("local property", names_in(std::span(kLinkProperties)))]);
    if (properties.back().kind == properties[0].kind) continue;
    throw SyntaxError(fmt::format("`{}` and `{}` have different rows; give each kind a compute of its own",
                                  properties[0].name, properties.back().name));
  } while (!arguments.empty());
  return [=](Session& session, Identity identity) {
    io::require_links(session.workspace.atom_style, properties[0].kind);
    return std::make_shared<LinkProperties>(std::move(identity), properties);
  };
}

/// In the order of kBondValues.
enum BondValue : std::uint8_t {
  kDist,
  kDx,
  kEngpot = kDx + 3,
  kForce,
  kFx,
  kEngvib = kFx + 3,
  kEngrot,
  kEngtrans,
  kOmega,
  kVelvib
};

constexpr std::array<std::string_view, 14> kBondValues{"dist", "dx", "dy",     "dz",     "engpot",   "force", "fx",
                                                       "fy",   "fz", "engvib", "engrot", "engtrans", "omega", "velvib"};
using BondValues = std::array<double, kBondValues.size()>;

struct BondRequest {
  struct Column {
    std::size_t value = 0;
    std::string variable = {};  ///< that is evaluated instead
  };

  std::vector<Column> columns;
  std::string distance_variable;

  bool asks_for(BondValue first, BondValue last) const {
    return std::ranges::any_of(columns,
                               [&](const Column& column) { return column.value >= first && column.value <= last; });
  }
};

/// Splits the kinetic energy of two atoms into that of their centre, along the bond and across it.
void add_bond_motion(const System& system, const Atom& first, const Atom& second, BondValues& values) {
  const double first_mass = system.mass_of(first);
  const double second_mass = system.mass_of(second);
  const double mass = first_mass + second_mass;
  const double length = values[kDist];
  double along = 0;
  double relative_squared = 0;
  double centre_squared = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double relative = first.velocity[axis] - second.velocity[axis];
    const double centre = (first_mass * first.velocity[axis] + second_mass * second.velocity[axis]) / mass;
    along += length > 0 ? relative * values[kDx + axis] / length : 0;
    relative_squared += relative * relative;
    centre_squared += centre * centre;
  }
  const double across_squared = std::max(relative_squared - along * along, 0.0);
  const double half = 0.5 * system.units.energy_per_mv2;
  const double reduced_mass = first_mass * second_mass / mass;
  values[kEngvib] = half * reduced_mass * along * along;
  values[kEngrot] = half * reduced_mass * across_squared;
  values[kEngtrans] = half * mass * centre_squared;
  values[kOmega] = length > 0 ? std::sqrt(across_squared) / length : 0;
  values[kVelvib] = along;
}

class BondMeasures final : public LinkCompute {
 public:
  BondMeasures(Identity identity, const BondRequest& request)
      : LinkCompute(std::move(identity), request.columns.size()), request_(request) {}

 protected:
  void fill(Session& session, Columns& columns) const override {
    const std::vector<double> lengths = measure(session.workspace.simulation.system(), columns);
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::string& variable = request_.columns[column].variable;
      for (std::size_t row = 0; row < lengths.size() && !variable.empty(); ++row) {
        session.variables.set_internal(request_.distance_variable, lengths[row]);
        columns[column][row] = variable_number(session, variable);
      }
    }
  }

 private:
  /// Returns the lengths.
  std::vector<double> measure(const System& system, Columns& columns) const {
    const std::vector<LinkRow> rows = links_within(system, LinkKind::bond, group());
    std::optional<BondProbe> probe;
    const bool has_forces = !rows.empty() && !system.force_field.bond.style.empty();
    if (has_forces && request_.asks_for(kEngpot, static_cast<BondValue>(kEngvib - 1))) probe.emplace(system);
    const bool with_motion = request_.asks_for(kEngvib, kVelvib);
    if (with_motion) require_masses(system);
    std::vector<double> lengths;
    for (const LinkRow& row : rows) {
      const Vec3<double> d = system.box.separation(row.atoms[0]->position, row.atoms[1]->position);
      const double length = lengths.emplace_back(std::sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]));
      const Interaction<double> pull = probe && row.type > 0 ? probe->at(row.type, length) : Interaction<double>{};
      const double scale = pull.force_over_distance;
      BondValues values{length,         d[0],         d[1],         d[2],        pull.energy,
                        scale * length, scale * d[0], scale * d[1], scale * d[2]};
      if (with_motion) add_bond_motion(system, *row.atoms[0], *row.atoms[1], values);
      for (std::size_t column = 0; column < columns.size(); ++column) {
        columns[column].push_back(values[request_.columns[column].value]);
      }
    }
    return lengths;
  }

  BondRequest request_;
};

ComputeMaker parse_bond_local(Arguments& arguments) {
  BondRequest request;
  bool has_variables = false;
  do {
    if (arguments.peek().starts_with("v_")) {
      request.columns.push_back({.variable = arguments.name("the variable").substr(2)});
      has_variables = true;
    } else {
      request.columns.push_back({arguments.index_among("value of a bond", {kBondValues.begin(), kBondValues.end()})});
    }
  } while (!arguments.empty() && arguments.peek() != "set");
  if (arguments.accept("set")) {
    arguments.one_of("value to set", {"dist"});
    request.distance_variable = arguments.name("the internal variable");
  }
  if (has_variables == request.distance_variable.empty()) {
    throw SyntaxError("a `v_NAME` and `set dist VARIABLE` need each other");
  }
  return [=](Session& session, Identity identity) {
    io::require_links(session.workspace.atom_style, LinkKind::bond);
    return std::make_shared<BondMeasures>(std::move(identity), request);
  };
}

}  // namespace

std::vector<ComputeSyntax> local_styles() {
  return {
      {"property/local", "btype|batomN... | atype|aatomN... | dtype|datomN... | itype|iatomN...", parse_property_local},
      {"bond/local",
       "dist|dx|dy|dz|engpot|force|fx|fy|fz|engvib|engrot|engtrans|omega|velvib|v_NAME... [set dist VARIABLE]",
       parse_bond_local}};
}

}  // namespace lockstep::script
