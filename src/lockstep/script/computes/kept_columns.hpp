#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lockstep/script/computes/atom_values.hpp"

namespace lockstep::script {

/// Numbers that a compute or fix keeps for each atom. They lie in System::columns under its style and id, so they
/// follow deleted atoms and come back from a restart file.
class KeptColumns {
 public:
  KeptColumns(const Identity& owner, std::size_t count);

  bool exist(const Session& session) const;
  AtomFormula operator[](std::size_t column) const { return AtomFormula::column(names_[column]); }

  /// In id order.
  std::vector<double> list(const Session& session, std::size_t column) const;

  void set(Session& session, std::size_t column, std::vector<double> list) const;

  /// Where the atoms are. The definition's copy, which list() reads, then lags behind.
  void assign(Session& session, std::size_t column, const AtomFormula& value) const;

  /// How many atoms, from the first, have a value in it.
  std::size_t length(const Session& session, std::size_t column) const;

  /// Whether every atom has its values.
  bool are_complete(const Session& session) const;

  /// Gives values to the atoms that have none: at first all of them, and later those that were added.
  void complete(Session& session, const std::vector<AtomFormula>& values) const;
  void complete(Session& session, std::size_t column, const AtomFormula& value) const;

  void remove(Session& session) const;

  /// Those that a restart file brought, and that no compute or fix has taken up.
  static void remove_ownerless(Session& session);

 private:
  std::vector<std::string> names_;
};

}  // namespace lockstep::script
