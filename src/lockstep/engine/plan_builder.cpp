#include "lockstep/engine/plan_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <compare>
#include <cstring>
#include <limits>
#include <utility>

#include "lockstep/model/spheres.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep {
namespace {

void add_to(Digest& digest, const Shape& shape) {
  digest.add(static_cast<int>(shape.kind) << 8 | shape.axis << 1 | (shape.is_outside ? 1 : 0));
  digest.add_number(shape.radius);
  for (const Vec3<double>& vector : {shape.lo, shape.hi, shape.centre, shape.normal}) {
    for (const double number : vector.component) digest.add_number(number);
  }
}

}  // namespace

/// Turns formulas into instructions. It finds each distinct value once, and frees its register after the last use.
class PlanBuilder::FormulaCompiler {
 public:
  explicit FormulaCompiler(PlanBuilder& builder) : builder_(builder) {}

  /// Returns the formula's node.
  int value(const AtomFormula& formula) { return node_for(builder_.bound(formula).term()); }

  void store(Opcode opcode, std::uint32_t detail, int value) { nodes_.push_back({opcode, detail, 0, {value, 0, 0}}); }

  void assign(const std::vector<Assignment>& assignments) {
    std::vector<int> values;
    values.reserve(assignments.size());
    for (const Assignment& assignment : assignments) values.push_back(value(assignment.value));
    for (std::size_t at = 0; at < values.size(); ++at) {
      const auto& target = assignments[at].target;
      if (const auto* property = std::get_if<AtomProperty>(&target)) {
        store(Opcode::set_property, static_cast<std::uint32_t>(*property), values[at]);
      } else if (const auto* name = std::get_if<std::string>(&target)) {
        store(Opcode::set_column, builder_.column(*name, true), values[at]);
      } else {
        store(Opcode::set_cell, std::get<Cell>(target), values[at]);
      }
    }
  }

  operation::Program finish() {
    std::vector<int> uses(nodes_.size());
    for (const Node& node : nodes_) {
      for (int operand = 0; operand < operand_count(node.opcode); ++operand) ++uses[node.operands[operand]];
    }
    std::vector<Instruction> code;
    std::vector<std::uint32_t> places;
    for (const Node& node : nodes_) {
      builder_.digest_.add(static_cast<std::uint64_t>(node.opcode) << 32 | node.detail);
      if (node.opcode == Opcode::cell) {
        places.push_back(kFormulaRegisters + node.detail);
        if (places.back() > std::numeric_limits<std::uint16_t>::max()) throw Error("the formulas are too long");
        continue;
      }
      Instruction instruction{node.opcode, 0, {}, node.detail, node.shapes};
      for (int operand = 0; operand < operand_count(node.opcode); ++operand) {
        const std::uint32_t place = instruction.operand[operand] = places[node.operands[operand]];
        if (--uses[node.operands[operand]] == 0 && place < kFormulaRegisters) taken_ &= ~(1U << place);
      }
      if (has_result(node.opcode)) instruction.result = take_register();
      places.push_back(instruction.result);
      code.push_back(instruction);
    }
    return {builder_.store<Instruction>(code), static_cast<int>(code.size())};
  }

 private:
  struct Node {
    Opcode opcode;
    std::uint32_t detail = 0;
    std::uint32_t shapes = 0;
    std::array<int, 3> operands{};

    auto operator<=>(const Node&) const = default;
  };

  int node_for(const AtomFormula::Term& term) {
    if (const auto seen = seen_.find(&term); seen != seen_.end()) return seen->second;
    Node node = node_of(term);
    for (std::size_t operand = 0; operand < term.operands.size(); ++operand)
      node.operands[operand] = node_for(term.operands[operand].term());
    const auto [known, is_new] = known_.emplace(node, static_cast<int>(nodes_.size()));
    if (is_new) nodes_.push_back(node);
    return seen_[&term] = known->second;
  }

  Node node_of(const AtomFormula::Term& term) {
    const auto cell = static_cast<std::uint32_t>(term.cell);
    switch (term.opcode) {
      case Opcode::property:
        return {term.opcode, static_cast<std::uint32_t>(term.property)};
      case Opcode::column:
        return {term.opcode, static_cast<std::uint32_t>(builder_.column(term.column, false))};
      case Opcode::in_group:
        return {term.opcode, term.selection.group};
      case Opcode::in_region:
        return {term.opcode, cell, static_cast<std::uint32_t>(term.selection.region.shapes.size())};
      case Opcode::cell:
      case Opcode::by_type:
      case Opcode::look_up:
        return {term.opcode, cell};
      default:
        return {term.opcode};
    }
  }

  std::uint8_t take_register() {
    const int free = std::countr_one(taken_);
    if (free >= kFormulaRegisters) {
      throw Error(
          fmt::format("a formula over the atoms holds more than {} values at once; simplify it", kFormulaRegisters));
    }
    taken_ |= 1U << free;
    return static_cast<std::uint8_t>(free);
  }

  PlanBuilder& builder_;
  std::vector<Node> nodes_;
  std::map<Node, int> known_;
  std::map<const AtomFormula::Term*, int> seen_;  // the builder keeps them
  std::uint32_t taken_ = 0;
};

PlanBuilder::PlanBuilder(const System& system, std::vector<double> cells) : system_(system) {
  plan_.steps.cells = std::move(cells);
}

template <class T>
Cell PlanBuilder::store(std::span<const T> values) {
  static_assert(sizeof(T) % sizeof(double) == 0 && std::is_trivially_copyable_v<T>);
  const Cell first = new_cells(values.size_bytes() / sizeof(double));
  if (!values.empty()) std::memcpy(&plan_.steps.cells[first], values.data(), values.size_bytes());
  return first;
}

template <class T>
Cell PlanBuilder::store_once(Stored<T>& stored, const std::vector<T>& values) {
  const auto known = std::ranges::find(stored, values, &std::pair<std::vector<T>, Cell>::first);
  return known != stored.end() ? known->second : stored.emplace_back(values, store<T>(values)).second;
}

Cell PlanBuilder::new_cells(std::size_t count) {
  std::vector<double>& cells = plan_.steps.cells;
  cells.resize(cells.size() + count);
  return static_cast<Cell>(cells.size() - count);
}

Cell PlanBuilder::new_cells(std::span<const double> values) { return store(values); }

Cell PlanBuilder::constant(double value) {
  digest_.add_number(value);
  const auto [known, is_new] = constants_.emplace(std::bit_cast<std::uint64_t>(value), 0);
  if (is_new) known->second = new_cells({&value, 1});
  return known->second;
}

Cell PlanBuilder::input(const Parameter& parameter) {
  if (!parameter.varies()) return constant(parameter.constant);
  const Cell cell = new_cells(1);
  if (is_resting_) return cell;
  plan_.inputs.push_back({parameter, cell, stage_ >= Stage::first_half, stage_ == Stage::on_forces,
                          stage_ == Stage::closing, static_cast<int>(operations().size())});
  input_stages_.push_back(stage_);
  if (!parameter.reads_state) add(operation::Feed{cell, nullptr, 0});
  return cell;
}

Cell PlanBuilder::column(const std::string& name, bool is_written) {
  auto found = std::ranges::find(plan_.columns, name, &Plan::Column::name);
  if (found == plan_.columns.end()) found = plan_.columns.insert(found, {name, new_cells(1), false});
  found->is_written |= is_written;
  return found->cell;
}

void PlanBuilder::bind(AtomFormula::Term& term) {
  using Term = AtomFormula::Term;
  if (term.opcode == Opcode::number) term = {.opcode = Opcode::cell, .cell = input(term.number)};
  if (term.opcode == Opcode::property) {
    if (term.property == AtomProperty::molecule) term = {.opcode = Opcode::column, .column = kMoleculeColumn};
    if (term.property == AtomProperty::charge) term = {.opcode = Opcode::column, .column = kChargeColumn};
    if (term.property == AtomProperty::mass) {
      if (!system_.spheres.empty()) require_masses(system_);
      term = system_.units.energy_per_mv2 == 1 ? Term{.opcode = Opcode::property, .property = AtomProperty::inertia}
                                               : Term{.opcode = Opcode::by_type, .by_type = system_.masses};
    }
  }
  if (term.opcode == Opcode::in_group) plan_.groups |= term.selection.group;
  if (term.cell >= 0) return;
  for (const double value : term.by_type) digest_.add_number(value);
  for (const Shape& shape : term.selection.region.shapes) add_to(digest_, shape);
  if (term.opcode == Opcode::in_region) term.cell = store_once(regions_, term.selection.region.shapes);
  if (term.opcode == Opcode::by_type || term.opcode == Opcode::look_up)
    term.cell = store_once(type_tables_, term.by_type);
}

AtomFormula PlanBuilder::bound(const AtomFormula& formula) {
  return formula.rewritten([this](AtomFormula::Term& term) { bind(term); },
                           bound_[is_resting_ ? kStages : static_cast<int>(stage_)]);
}

void PlanBuilder::assign(GroupMask group, const std::vector<Assignment>& assignments) {
  if (assignments.empty()) return;
  FormulaCompiler compiler(*this);
  compiler.assign(assignments);
  add(compiler.finish(), group);
}

void PlanBuilder::compute(const std::vector<Assignment>& assignments) {
  FormulaCompiler compiler(*this);
  compiler.assign(assignments);
  add(operation::CellProgram{compiler.finish()});
}

void PlanBuilder::add_sum(Operation operation, Cell totals, Due due) {
  operation.totals = totals;
  operation.due = due.step;
  operation.every = due.every;
  operations().push_back(operation);
}

void PlanBuilder::sum(std::span<const AtomFormula> terms, GroupMask group, Cell totals, Due due) {
  for (std::size_t first = 0; first < terms.size(); first += kMostSums) {
    FormulaCompiler compiler(*this);
    const std::size_t count = std::min<std::size_t>(terms.size() - first, kMostSums);
    for (std::uint32_t term = 0; term < count; ++term)
      compiler.store(Opcode::set_term, term, compiler.value(terms[first + term]));
    Operation operation = Operation::of(compiler.finish(), group);
    operation.sums = static_cast<std::uint8_t>(count);
    add_sum(operation, totals + static_cast<Cell>(first), due);
  }
}

Cell PlanBuilder::sum(const std::vector<AtomFormula>& terms, GroupMask group, Due due) {
  const Cell totals = new_cells(terms.size());
  sum(std::span(terms), group, totals, due);
  return totals;
}

void PlanBuilder::sum_by_bin(const AtomFormula& bin, std::size_t count, const std::vector<AtomFormula>& terms,
                             GroupMask group, Cell totals, Due due) {
  // All passes share one program, and a cell says at which bin it begins.
  const std::size_t at_once = std::min(kMostSums / terms.size(), count);
  const Cell first_bin = new_cells(1);
  FormulaCompiler compiler(*this);
  const AtomFormula place = bin - AtomFormula::cell(first_bin);
  for (std::uint32_t sum = 0; sum < at_once * terms.size(); ++sum) {
    const std::size_t own_place = sum / terms.size();
    const AtomFormula is_here = AtomFormula::apply(Opcode::equal, place, static_cast<double>(own_place));
    compiler.store(Opcode::set_term, sum, compiler.value(AtomFormula::choose(is_here, terms[sum % terms.size()], 0)));
  }
  Operation operation = Operation::of(compiler.finish(), group);
  for (std::size_t first = 0; first < count; first += at_once) {
    operation.sums = static_cast<std::uint8_t>(std::min(at_once, count - first) * terms.size());
    add_sum(operation, totals + static_cast<Cell>(first * terms.size()), first == 0 ? due : Due{});
    compute({{first_bin, first + at_once < count ? static_cast<double>(first + at_once) : 0}});
  }
}

Plan PlanBuilder::finish(bool is_for_backend) {
  StepPlan& steps = plan_.steps;
  if (moves_box()) surround_with_box();
  std::array<int, kStages> first{};
  for (int stage = 0; stage < kStages; ++stage) {
    first[stage] = static_cast<int>(steps.operations.size());
    steps.operations.insert(steps.operations.end(), stages_[stage].begin(), stages_[stage].end());
  }
  for (const Operation& operation : steps.operations) plan_.groups |= operation.group;
  steps.forces_end = first[static_cast<int>(Stage::second_half)];
  steps.step_end = first[static_cast<int>(Stage::first_half)];
  steps.closing = steps.step_end - first[static_cast<int>(Stage::closing)];
  for (std::size_t at = 0; at < plan_.inputs.size(); ++at) {
    plan_.inputs[at].feed += first[static_cast<int>(input_stages_[at])];
    steps.pauses |= plan_.inputs[at].parameter.reads_state;
  }
  if (is_for_backend &&
      (steps.operations.size() > StepPlan::kMostOperations || steps.cells.size() > StepPlan::kMostCells)) {
    throw Error(fmt::format("the fixes and their formulas take {} operations and {} numbers, and at most {} and {} fit",
                            steps.operations.size(), steps.cells.size(), StepPlan::kMostOperations,
                            StepPlan::kMostCells));
  }
  for (const Plan::Column& column : plan_.columns) steps.column_cells.push_back(column.cell);
  plan_.digest = digest_.value;
  return std::move(plan_);
}

}  // namespace lockstep
