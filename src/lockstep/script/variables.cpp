#include "lockstep/script/variables.hpp"

#include <fmt/core.h>

#include <utility>

#include "lockstep/script/check/mistake.hpp"

namespace lockstep::script {

using Style = Variable::Style;

Variable Variable::listing(std::vector<std::string> values) {
  const std::int64_t last = std::ssize(values) - 1;
  return {.style = Style::index, .values = std::move(values), .last = last};
}

VariableShape Variable::shape() const {
  if (style == Style::vector) return VariableShape::vector;
  return style == Style::atom || style == Style::atomfile ? VariableShape::per_atom : VariableShape::single;
}

Variables::Visit::Visit(Variables& variables) : depth_(variables.depth_) {
  constexpr int kDeepest = 200;
  if (depth_ == kDeepest) {
    throw Error(fmt::format("variables refer to each other more than {} deep; does one depend on itself?", kDeepest));
  }
  ++depth_;
}

const Variable& Variables::find(std::string_view name) const {
  const auto found = table_.find(name);
  if (found == table_.end()) throw missing("variable", name, keys_of(table_));
  return found->second;
}

const Formula& Variables::formula(const std::string& name) {
  const std::string& text = find(name).values[0];
  try {
    return formulas_.try_emplace(name, text).first->second;
  } catch (const Error& error) {
    throw Mistake(error.what());
  }
}

void Variables::define(const std::string& name, Variable variable) {
  // A checkpoint that lacks a variable's record gives such a one.
  if (variable.style == Style::index && variable.values.empty())
    throw Error(fmt::format("variable `{}` has no value", name));
  if (const auto earlier = table_.find(name); earlier != table_.end()) {
    if (variable.has_sequence()) return;
    if (earlier->second.style != variable.style) {
      throw Mistake(
          fmt::format("variable `{0}` has another style already; put `variable {0} delete` first, or use "
                      "style index for a default that -var may override",
                      name));
    }
  }
  formulas_.erase(name);
  table_[name] = std::move(variable);
}

void Variables::remove(std::string_view name) {
  table_.erase(std::string(name));
  formulas_.erase(std::string(name));
}

void Variables::remove_atom_files() {
  std::erase_if(table_, [](const auto& entry) { return entry.second.style == Style::atomfile; });
}

void Variables::set_internal(std::string_view name, double value) {
  if (find(name).style != Style::internal) throw Error(fmt::format("variable `{}` needs the style internal", name));
  table_.find(name)->second.number = value;
}

bool Variables::advance(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (!find(name).has_sequence())
      throw Error(fmt::format("`{}` is no index, loop or file variable, so it has no next value", name));
  }
  bool all_have_values = true;
  for (const std::string& name : names) {
    const std::int64_t last = find(name).last;
    if (++table_[name].position <= last) continue;
    remove(name);
    all_have_values = false;
  }
  return all_have_values;
}

}  // namespace lockstep::script
