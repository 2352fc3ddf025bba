#include "lockstep/engine/atom_formula.hpp"

#include <utility>

namespace lockstep {

AtomFormula::AtomFormula(Term term) {
  for (const AtomFormula& operand : term.operands) size_ += operand.size_;
  term_ = std::make_shared<const Term>(std::move(term));
}

AtomFormula::AtomFormula(double number) : AtomFormula(Term{.number = number}) {}
AtomFormula::AtomFormula(const Parameter& number) : AtomFormula(Term{.number = number}) {}
AtomFormula::AtomFormula(AtomProperty property) : AtomFormula(Term{.opcode = Opcode::property, .property = property}) {}

AtomFormula AtomFormula::column(const std::string& name) {
  return AtomFormula(Term{.opcode = Opcode::column, .column = name});
}

AtomFormula AtomFormula::in_group(GroupMask group) {
  return AtomFormula(Term{.opcode = Opcode::in_group, .selection = {group}});
}

AtomFormula AtomFormula::in_region(const Region& region) {
  return in_region(region, {AtomProperty::x, AtomProperty::y, AtomProperty::z});
}

AtomFormula AtomFormula::in_region(const Region& region, const std::array<AtomFormula, 3>& point) {
  if (region.is_everywhere()) return 1;
  Term term{.opcode = Opcode::in_region, .operands = {point.begin(), point.end()}};
  term.selection.region = region;
  return AtomFormula(std::move(term));
}

AtomFormula AtomFormula::by_type(const std::vector<double>& values) {
  return AtomFormula(Term{.opcode = Opcode::by_type, .by_type = values});
}

AtomFormula AtomFormula::cell(std::int32_t cell) { return AtomFormula(Term{.opcode = Opcode::cell, .cell = cell}); }

AtomFormula AtomFormula::look_up(const std::vector<double>& table, const AtomFormula& index) {
  return AtomFormula(Term{.opcode = Opcode::look_up, .by_type = table, .operands = {index}});
}

AtomFormula AtomFormula::look_up(std::int32_t first_cell, const AtomFormula& index) {
  return AtomFormula(Term{.opcode = Opcode::look_up, .cell = first_cell, .operands = {index}});
}

AtomFormula AtomFormula::choose(const AtomFormula& condition, const AtomFormula& if_true, const AtomFormula& if_false) {
  return AtomFormula(Term{.opcode = Opcode::choose, .operands = {condition, if_true, if_false}});
}

AtomFormula AtomFormula::apply(Opcode unary, const AtomFormula& a) {
  return AtomFormula(Term{.opcode = unary, .operands = {a}});
}

AtomFormula AtomFormula::apply(Opcode binary, const AtomFormula& a, const AtomFormula& b) {
  return AtomFormula(Term{.opcode = binary, .operands = {a, b}});
}

AtomFormula AtomFormula::at_step(std::int64_t step) const {
  Rewritten done;
  return rewritten([=](Term& term) { term.number = term.number.value(step); }, done);
}

AtomFormula AtomFormula::rewritten(const std::function<void(Term&)>& change, Rewritten& done) const {
  if (const auto known = done.find(term_); known != done.end()) return known->second;
  Term term = *term_;
  for (AtomFormula& operand : term.operands) operand = operand.rewritten(change, done);
  change(term);
  const AtomFormula result(std::move(term));
  done.emplace(term_, result);
  done.emplace(result.term_, result);
  return result;
}

}  // namespace lockstep
