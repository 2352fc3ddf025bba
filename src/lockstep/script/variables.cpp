#include "lockstep/script/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/io/text.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::script {
namespace {

using Style = Variable::Style;

bool has_sequence(const Variable& variable) { return variable.style == Style::index || variable.style == Style::loop; }

}  // namespace

Variable Variable::listing(std::vector<std::string> values) {
  const std::int64_t last = std::ssize(values) - 1;
  return {.style = Style::index, .values = std::move(values), .last = last};
}

Variable& Variables::find(std::string_view name) {
  const auto found = table_.find(name);
  if (found == table_.end()) throw Error(undefined("variable", name, keys_of(table_)));
  return found->second;
}

void Variables::define(const std::string& name, Variable variable) {
  if (const auto earlier = table_.find(name); earlier != table_.end()) {
    if (has_sequence(variable)) return;
    if (earlier->second.style != variable.style) {
      throw Error(
          fmt::format("variable `{0}` has another style already; put `variable {0} delete` first, or use "
                      "style index for a default that -var may override",
                      name));
    }
  }
  compiled_.erase(name);
  table_[name] = std::move(variable);
}

void Variables::remove(std::string_view name) {
  table_.erase(std::string(name));
  compiled_.erase(std::string(name));
}

bool Variables::advance(std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (!has_sequence(find(name)))
      throw Error(fmt::format("`{}` is no index or loop variable, so it has no next value", name));
  }
  bool all_have_values = true;
  for (const std::string& name : names) {
    Variable& variable = find(name);
    if (++variable.position <= variable.last) continue;
    remove(name);
    all_have_values = false;
  }
  return all_have_values;
}

std::string Variables::text(std::string_view name, const Formula::LookUp& look_up) {
  const Variable& variable = find(name);
  if (variable.style == Style::equal) return fmt::format("{:.15g}", number(name, look_up));
  if (variable.style == Style::loop) return fmt::format("{:0{}}", variable.position, std::max(variable.digits, 1));
  return variable.values[variable.position];
}

double Variables::operand(std::string_view name, const Formula::LookUp& look_up) {
  return io::to_real(io::trimmed(text(name, look_up)), fmt::format("the value of variable `{}`", name));
}

double Variables::number(std::string_view name, const Formula::LookUp& look_up) {
  constexpr std::size_t kLongestChain = 200;
  const Variable& variable = find(name);
  if (variable.style != Style::equal) return operand(name, look_up);
  if (std::ranges::find(being_evaluated_, name) != being_evaluated_.end()) {
    throw Error(fmt::format("variable `{0}` depends on itself; write ${{{0}}} for its earlier value", name));
  }
  if (being_evaluated_.size() == kLongestChain) {
    throw Error(fmt::format("variables refer to each other more than {} deep", kLongestChain));
  }

  being_evaluated_.push_back(name);
  try {
    auto formula = compiled_.find(name);
    if (formula == compiled_.end()) formula = compiled_.emplace(name, Formula(variable.values[0])).first;
    const double value = formula->second.evaluate(look_up);
    being_evaluated_.pop_back();
    return value;
  } catch (const Error& error) {
    // The innermost variable names itself, once.
    if (std::exchange(being_evaluated_, {}).empty()) throw;
    throw Error(fmt::format("in variable `{}`: {}", name, error.what()));
  }
}

}  // namespace lockstep::script
