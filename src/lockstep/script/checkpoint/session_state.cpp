#include "lockstep/script/checkpoint/session_state.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>
#include <vector>

#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

constexpr std::array<std::string_view, 11> kStoredVariableStyles{
    "index", "loop", "file", "atomfile", "string", "format", "getenv", "internal", "equal", "vector", "atom"};

/// Whether it has what its style reads.
bool is_whole_variable(const Variable& variable) {
  using enum Variable::Style;
  const bool is_in_sequence = variable.position <= variable.last;
  switch (variable.style) {
    case index:
    case file:
      return is_in_sequence && variable.last < std::ssize(variable.values);
    case atomfile:
      return is_in_sequence && variable.last < std::ssize(variable.sets);
    case loop:
    case internal:
      return is_in_sequence;
    default:
      return variable.position == 0 && variable.values.size() == (variable.style == format ? 2U : 1U);
  }
}

std::string stored_form(Variable& variable) {
  return save_record([&](Archive& archive) { archive_fields(archive, variable); });
}

template <class Made>
void archive_by_id(Session& session, Archive& archive, const std::vector<std::shared_ptr<Made>>& all) {
  for (const auto& one : all) archive.record(one->id(), [&](Archive& own) { one->archive_state(session, own); });
}

}  // namespace

void archive_atom_values(Archive& archive, Variable::AtomValues& values) {
  std::vector<AtomId> ids;
  std::vector<double> numbers;
  for (const auto& [id, number] : values) {
    ids.push_back(id);
    numbers.push_back(number);
  }
  archive("ids", ids)("values", numbers).require(ids.size() == numbers.size(), "values");
  values.resize(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) values[index] = {ids[index], numbers[index]};
}

void archive_fields(Archive& archive, Ranmar& random) {
  constexpr std::int32_t kLargestWord = (1 << 24) - 1;
  archive("history", random.history).within("place", random.place, 0, Ranmar::kLongLag - 1);
  archive.within("carry", random.carry, 0, kLargestWord);
  archive("has_spare", random.has_spare)("spare_gaussian", random.spare_gaussian);
  const auto is_word = [](std::int32_t word) { return word >= 0 && word <= kLargestWord; };
  archive.require(std::ranges::all_of(random.history, is_word), "history");
}

void archive_fields(Archive& archive, Variable& variable) {
  archive.choice("style", variable.style, kStoredVariableStyles)("values", variable.values)("number", variable.number);
  archive.within("position", variable.position, 0, kNever / 2).within("last", variable.last, 0, kNever / 2);
  archive.within("digits", variable.digits, 0, std::numeric_limits<std::int64_t>::digits10 + 1);
  archive.list("sets", variable.sets, archive_atom_values).require(is_whole_variable(variable), "values");
}

void archive_variables(Session& session, Archive& archive) {
  Variables& variables = session.variables;
  Variables::Table table = variables.table();
  archive("table", table)("random", variables.random.global)("random_per_atom", variables.random.per_atom);
  if (!archive.is_loading()) return;
  // Those that are the same stay, since a fix may have bound their formulas already.
  for (auto& [name, present] : Variables::Table(variables.table())) {
    const auto saved = table.find(name);
    if (saved != table.end() && stored_form(saved->second) == stored_form(present)) {
      table.erase(saved);
    } else {
      variables.remove(name);
    }
  }
  for (auto& [name, variable] : table) variables.define(name, std::move(variable));
}

void archive_producers(Session& session, Archive& archive) {
  Workspace& workspace = session.workspace;
  archive.record("computes", [&](Archive& all) { archive_by_id(session, all, workspace.computes); });
  archive.record("fixes", [&](Archive& all) { archive_by_id(session, all, workspace.fixes); });
  workspace.outputs.archive(archive);
}

}  // namespace lockstep::script
