#include "lockstep/engine/adaptation.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "lockstep/engine/inputs.hpp"

namespace lockstep {
namespace {

constexpr double kNoValueYet = std::numeric_limits<double>::infinity();

bool is_among(int type, std::pair<int, int> range) { return type >= range.first && type <= range.second; }

template <class Visit>
void for_each_target(ForceField& field, const Adapt::Change& change, Visit visit) {
  if (change.target == Adapt::Target::pair) {
    std::vector<PairField>& parts = field.pair.parts;
    for (auto& [types, pair] : (parts.empty() ? field.pair : parts.at(change.part)).coefficients) {
      if (is_among(types.first, change.first_types) && is_among(types.second, change.second_types))
        visit(pair.values.at(change.coefficient));
    }
    return;
  }
  for (auto& [type, values] : field.bond.coefficients) {
    if (is_among(type, change.first_types)) visit(values.at(change.coefficient));
  }
}

double adapted(const Adapt& style, double value, double original) { return style.scales ? value * original : value; }

template <class Real>
void append(std::vector<std::byte>& bytes, const FieldValues& table) {
  const std::vector<Real> fields(table.fields.begin(), table.fields.end());
  const auto more = std::as_bytes(std::span(fields));
  bytes.insert(bytes.end(), more.begin(), more.end());
}

}  // namespace

Adaptation::Adaptation(FixSet& fixes, System& system, bool acts) : system_(system) {
  if (!acts) return;
  for (const Fix& fix : fixes.all()) {
    if (const auto* style = std::get_if<Adapt>(&fix.style))
      adapters_.push_back({*style, fixes.states().at(fix.id).values});
  }
}

/// Calls visit(style, coefficient, latest value, original).
template <class Visit>
void Adaptation::for_each_coefficient(ForceField& field, Visit visit) const {
  for (const Adapter& adapter : adapters_) {
    const std::vector<Adapt::Change>& changes = adapter.style.changes;
    std::size_t next = changes.size();
    if (adapter.state.empty()) adapter.state.resize(next, kNoValueYet);
    for (std::size_t change = 0; change < changes.size(); ++change) {
      for_each_target(field, changes[change], [&](double& coefficient) {
        if (adapter.state.size() <= next) adapter.state.resize(next + 1, coefficient);
        visit(adapter.style, coefficient, adapter.state[change], adapter.state[next++]);
      });
    }
    adapter.state.resize(next);
  }
}

bool Adaptation::reads_state() const {
  return std::ranges::any_of(adapters_, [](const Adapter& adapter) {
    return std::ranges::any_of(adapter.style.changes,
                               [](const Adapt::Change& change) { return change.value.reads_state; });
  });
}

std::int64_t Adaptation::longest_stretch(const Problem& problem) const {
  if (!is_active()) return std::numeric_limits<std::int64_t>::max();
  constexpr std::size_t kMostFields = 1 << 21;
  const auto rows =
      static_cast<std::int64_t>(kMostFields / (problem.pairs.fields.size() + problem.bonds.fields.size() + 1));
  return std::clamp<std::int64_t>(rows, 1, kLongestSchedule);
}

void Adaptation::take_originals() {
  for_each_coefficient(system_.force_field, [](const Adapt& style, double coefficient, double value, double& original) {
    if (coefficient != adapted(style, value, original)) original = coefficient;
  });
}

ForceField Adaptation::original_field() const {
  ForceField field = system_.force_field;
  for_each_coefficient(field, [](const Adapt& /*style*/, double& coefficient, double /*value*/, double original) {
    coefficient = original;
  });
  return field;
}

void Adaptation::apply() {
  for_each_coefficient(system_.force_field, [](const Adapt& style, double& coefficient, double value, double original) {
    coefficient = adapted(style, value, original);
  });
}

void Adaptation::restore() {
  for_each_coefficient(system_.force_field,
                       [](const Adapt& style, double& coefficient, double /*value*/, double original) {
                         if (style.resets) coefficient = original;
                       });
}

std::vector<double> Adaptation::latest() const {
  std::vector<double> values;
  for (const Adapter& adapter : adapters_)
    values.insert(values.end(), adapter.state.begin(), adapter.state.begin() + std::ssize(adapter.style.changes));
  return values;
}

bool Adaptation::follow(std::int64_t step, When when) {
  bool has_changed = false;
  for (const Adapter& adapter : adapters_) {
    const Adapt& style = adapter.style;
    const bool is_due = style.every == 0 ? when != When::in_run : step % style.every == 0;
    if (!is_due && when != When::set_up && adapter.state.front() != kNoValueYet) continue;
    for (std::size_t change = 0; change < style.changes.size(); ++change) {
      const double value = style.changes[change].value.value(step);
      has_changed |= std::exchange(adapter.state[change], value) != value;
    }
  }
  apply();
  return has_changed;
}

std::unique_ptr<Storage> Adaptation::schedule(StepPlan& plan, const PassSequence& sequence, const LiveSystem& live) {
  plan.fields = {};
  if (!is_active()) return nullptr;
  const Problem& problem = live.problem();
  const auto append_table = problem.precision == Precision::mixed ? append<float> : append<double>;
  first_step_ = sequence.clock().step;
  history_.clear();
  std::vector<std::byte> rows;
  std::vector<std::byte> row;
  for (std::int64_t step = first_step_; step <= sequence.last_step(); ++step) {
    if ((step > first_step_ && !reads_state() && follow(step, When::in_run)) || row.empty()) {
      row.clear();
      append_table(row, problem.tabulate_pairs(system_, system_.force_field.pair));
      plan.fields.pair_bytes = row.size();
      append_table(row, problem.tabulate_bonds(system_, system_.force_field.bond));
      plan.fields.bond_bytes = row.size() - plan.fields.pair_bytes;
    }
    rows.insert(rows.end(), row.begin(), row.end());
    history_.push_back(latest());
  }
  std::unique_ptr<Storage> storage = live.backend().keep(rows);
  plan.fields.rows = storage->address();
  plan.fields.first_step = first_step_;
  return storage;
}

void Adaptation::reach(std::int64_t step) {
  if (!is_active()) return;
  auto next = history_.at(step - first_step_).begin();
  for (const Adapter& adapter : adapters_) {
    std::copy_n(next, adapter.style.changes.size(), adapter.state.begin());
    next += std::ssize(adapter.style.changes);
  }
  apply();
}

}  // namespace lockstep
