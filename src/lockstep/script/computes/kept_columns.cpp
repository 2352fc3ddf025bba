#include "lockstep/script/computes/kept_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lockstep/script/session.hpp"

namespace lockstep::script {

KeptColumns::KeptColumns(const Identity& owner, std::size_t count) {
  for (std::size_t column = 1; column <= count; ++column)
    names_.push_back(fmt::format("{}:{}:{}", owner.style, owner.id, column));
}

bool KeptColumns::exist(const Session& session) const {
  const auto& columns = session.workspace.definition().columns;
  return std::ranges::all_of(names_, [&](const std::string& name) { return columns.contains(name); });
}

std::vector<double> KeptColumns::list(const Session& session, std::size_t column) const {
  const System& system = session.workspace.definition();
  std::vector<double> list = system.columns.at(names_[column]).copied();
  list.resize(system.atoms.size());
  return list;
}

void KeptColumns::set(Session& session, std::size_t column, std::vector<double> list) const {
  session.workspace.simulation.set_column(names_[column], std::move(list));
}

void KeptColumns::assign(Session& session, std::size_t column, const AtomFormula& value) const {
  session.workspace.simulation.assign_column(names_[column], value);
}

bool KeptColumns::are_complete(const Session& session) const {
  const System& system = session.workspace.definition();
  return exist(session) && system.columns.at(names_.back()).size() >= system.atoms.size();
}

std::size_t KeptColumns::length(const Session& session, std::size_t column) const {
  const auto& columns = session.workspace.definition().columns;
  const auto kept = columns.find(names_[column]);
  return kept == columns.end() ? 0 : kept->second.size();
}

void KeptColumns::complete(Session& session, const std::vector<AtomFormula>& values) const {
  for (std::size_t column = 0; column < names_.size(); ++column) complete(session, column, values[column]);
}

void KeptColumns::complete(Session& session, std::size_t column, const AtomFormula& value) const {
  const auto& columns = session.workspace.definition().columns;
  std::vector<double> list = AtomValues(value).list(session);
  if (const auto kept = columns.find(names_[column]); kept != columns.end())
    kept->second.read({0, std::min(kept->second.size(), list.size())}, list.data());
  set(session, column, std::move(list));
}

void KeptColumns::remove_ownerless(Session& session) {
  Workspace& workspace = session.workspace;
  std::vector<std::string> ownerless;
  for (const auto& column : workspace.definition().columns) {
    const auto owns = [&](const auto& one) {
      return column.first.starts_with(fmt::format("{}:{}:", one->identity().style, one->id())) ||
             column.first.starts_with("fix " + one->id() + ' ');
    };
    if (std::ranges::none_of(workspace.computes, owns) && std::ranges::none_of(workspace.fixes, owns))
      ownerless.push_back(column.first);
  }
  for (const std::string& name : ownerless) workspace.simulation.remove_column(name);
}

void KeptColumns::remove(Session& session) const {
  for (const std::string& name : names_) session.workspace.simulation.remove_column(name);
}

}  // namespace lockstep::script
