#include "lockstep/script/fixes/engine_fix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <set>

#include "lockstep/script/check/mistake.hpp"
#include "lockstep/script/computes/energy.hpp"
#include "lockstep/script/computes/temperature.hpp"
#include "lockstep/script/variable_values.hpp"

namespace lockstep::script {
namespace {

/// The text, followed by the definition of each variable that it uses, directly or not.
std::string with_definitions(const Variables& variables, std::string text) {
  std::set<std::string> seen;
  for (std::size_t at = text.find("v_"); at != std::string::npos; at = text.find("v_", at + 2)) {
    const auto first = text.begin() + static_cast<std::ptrdiff_t>(at) + 2;
    const std::string name(first, std::find_if(first, text.end(), [](unsigned char letter) {
                             return std::isalnum(letter) == 0 && letter != '_';
                           }));
    const auto found = variables.table().find(name);
    if (found == variables.table().end() || !seen.insert(name).second) continue;
    const Variable& variable = found->second;
    text += fmt::format("; {} {} {}", name, variable.position, variable.number);
    for (const std::string& value : variable.values) text += ' ' + value;
  }
  return text;
}

class EngineFix final : public ScriptFix {
 public:
  EngineFix(Session& session, Identity identity, const FixTraits& traits,
            std::function<FixStyle(const Binder&)> describe)
      : ScriptFix(std::move(identity)),
        traits_(traits),
        describe_(std::move(describe)),
        box_(session.workspace.definition().box),
        spacing_(session.workspace.lattice.spacing()),
        fix_{.id = id(),
             .group = group(),
             .style = describe_({session, box_, spacing_, false}),
             .signature = this->identity().arguments} {
    auto& computes = session.workspace.computes;
    for (const std::string& name : own_computes()) {
      if (std::ranges::count(computes, name, &Compute::id) == 0) continue;
      throw Mistake(
          fmt::format("this fix makes the compute `{0}`, which exists already; put `uncompute {0}` first", name));
    }
    if (traits.vector_size != nullptr) traits_.vector = traits.vector_size(fix_.style, box_.dimension);
    session.workspace.simulation.add_fix(fix_);
    if (!traits.makes_thermometer) return;
    thermometer_ = own_computes().front();
    computes.push_back(temperature_compute(
        {thermometer_, traits.removes_flow ? "temp/deform" : "temp", traits.makes_barometer ? kGroupAll : group()},
        {.removes_flow = traits.removes_flow}));
    if (!traits.makes_barometer) return;
    barometer_ = own_computes().back();
    computes.push_back(pressure_compute({barometer_, "pressure"}, thermometer_, barometer_parts()));
  }

  void bind(Session& session) override {
    fix_.style = describe_({session, box_, spacing_, true});
    fix_.signature = with_definitions(session.variables, identity().arguments);
    if (!thermometer_.empty()) fix_.thermometer = thermometer_of(session, thermometer_);
    if (!barometer_.empty()) require_barometer(session, barometer_, thermometer_, barometer_parts());
    session.workspace.simulation.update_fix(fix_);
  }

  bool moves_box() const override { return fix_.moves_box(false) || fix_.moves_box(true); }

  bool modify(Session& session, const FixSetting& setting) override {
    if (setting.keyword == "energy" && fix_.has_energy()) {
      fix_.counts_energy = setting.value == "yes";
    } else if (setting.keyword == "virial" && traits_.has_virial) {
      fix_.counts_virial = setting.value == "yes";
    } else if (setting.keyword == "temp" && traits_.takes_thermometer) {
      if (thermometer_of(session, setting.value).atoms.group != (traits_.makes_barometer ? kGroupAll : group()))
        session.log.warn(
            fmt::format("compute `{}` measures another group than the one that fix `{}` acts on", setting.value, id()));
      thermometer_ = setting.value;
      if (!barometer_.empty()) session.workspace.compute(barometer_).use_temperature(thermometer_);
    } else if (setting.keyword == "press" && traits_.makes_barometer) {
      barometer_ = session.workspace.compute(setting.value).id();
    } else {
      return false;
    }
    session.workspace.simulation.discard_forces();
    return true;
  }

  // Swaps are the one thing that the host does for a fix between steps.
  std::int64_t next_step(Session& session, std::int64_t step) override {
    const auto* const swaps = std::get_if<Swaps>(&fix_.style);
    return swaps == nullptr || session.workspace.progress.is_minimizing ? kNever : next_multiple(step, swaps->every);
  }
  void act(Session& session) override {
    if (std::holds_alternative<Swaps>(fix_.style)) session.workspace.simulation.swap_velocities(id());
  }

  void end(Session& session) override { session.workspace.simulation.end_run(); }

  void make_way(Session& session) override {
    for (const std::string& name : own_computes())
      std::erase_if(session.workspace.computes, [&](const auto& one) { return one->id() == name; });
  }

  void remove(Session& session) override {
    make_way(session);
    session.workspace.simulation.remove_fix(id());
  }

  Offer offer() const override {
    return {.scalar = traits_.scalar, .vector = traits_.vector > 0, .atom_columns = traits_.atom_columns};
  }
  double scalar(Session& session) override { return outputs(session).front(); }
  std::size_t vector_size(Session& /*session*/) override { return traits_.vector; }
  bool is_extensive(std::size_t element) const override {
    return element == 0 ? traits_.is_scalar_extensive : traits_.is_vector_extensive;
  }

  std::vector<double> vector(Session& session) override {
    const std::vector<double> all = outputs(session);
    return {all.end() - traits_.vector, all.end()};
  }

  std::optional<AtomFormula> atom_formula(Session& /*session*/, int column) override { return in_group(column); }

  std::vector<double> per_atom(Session& session, int column) override {
    return session.workspace.simulation.evaluate(in_group(column));
  }

 private:
  AtomFormula in_group(int column) const {
    return AtomFormula::choose(AtomFormula::in_group(group()), AtomFormula::column(fix_.column(column - 1)), 0);
  }

  std::vector<std::string> own_computes() const {
    if (traits_.makes_barometer) return {id() + "_temp", id() + "_press"};
    return traits_.makes_thermometer ? std::vector{id() + "_temp"} : std::vector<std::string>();
  }

  /// A minimisation knows no motion.
  Contributions barometer_parts() const { return {.terms = {}, .kinetic = !fix_.is_one_of<BoxRelaxation>()}; }

  std::vector<double> outputs(Session& session) const {
    session.ensure_forces();
    std::vector<double> all = session.workspace.simulation.fix_output(id());
    all.resize(traits_.vector + (traits_.scalar ? 1 : 0));
    return all;
  }

  FixTraits traits_;
  std::function<FixStyle(const Binder&)> describe_;
  Box box_;
  Vec3<double> spacing_;
  Fix fix_;
  std::string thermometer_;
  std::string barometer_;
};

}  // namespace

Value Value::parse(Arguments& arguments, std::string_view what) {
  if (arguments.peek().starts_with("v_")) return {0, arguments.name(what).substr(2)};
  return {arguments.real(what)};
}

SomeAxes<Value> Value::parse_axes(Arguments& arguments, std::string_view what) {
  SomeAxes<Value> values;
  for (std::optional<Value>& value : values) {
    if (!arguments.accept("NULL")) value = parse(arguments, what);
  }
  return values;
}

Parameter Binder::parameter(const Value& value, double factor) const {
  if (value.variable.empty() || !has_variables) return value.number * factor;
  Parameter given = variable_parameter(session, value.variable);
  if (factor == 1) return given;
  if (!given.varies()) return given.constant * factor;
  return {[=](std::int64_t step) { return given.at(step) * factor; }, given.reads_state};
}

AtomFormula Binder::formula(const Value& value) const {
  if (value.variable.empty() || !has_variables) return value.number;
  if (std::optional<AtomFormula> formula = variable_formula(session, value.variable)) return *formula;
  throw Error(
      fmt::format("a fix cannot use the variable `{}` at each step: for each atom it needs more than arithmetic on "
                  "that atom's own properties",
                  value.variable));
}

SomeAxes<AtomFormula> Binder::formulas(const SomeAxes<Value>& values) const {
  SomeAxes<AtomFormula> all;
  for (int axis = 0; axis < 3; ++axis) {
    if (const std::optional<Value>& value = values[axis]) all[axis] = formula(*value);
  }
  return all;
}

Region Binder::region(const std::string& name) const {
  return name.empty() ? Region{} : session.workspace.region(name);
}

FixMaker engine_fix(const FixTraits& traits, std::function<FixStyle(const Binder&)> describe) {
  return [=, describe = std::move(describe)](Session& session, Identity identity) {
    return std::make_shared<EngineFix>(session, std::move(identity), traits, describe);
  };
}

SomeAxes<double> parse_numbers_or_null(Arguments& arguments, std::string_view what) {
  SomeAxes<double> numbers;
  for (std::optional<double>& number : numbers) {
    if (!arguments.accept("NULL")) number = arguments.real(what);
  }
  return numbers;
}

std::uint32_t parse_noise_seed(Arguments& arguments) {
  return static_cast<std::uint32_t>(arguments.integer("the seed", 1, std::numeric_limits<std::uint32_t>::max()));
}

std::pair<int, double> parse_type_factor(Arguments& arguments) {
  return {arguments.count("the atom type"), arguments.real("the factor")};
}

}  // namespace lockstep::script
