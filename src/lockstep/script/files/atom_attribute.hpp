#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/io/atom_columns.hpp"
#include "lockstep/io/dump_layout.hpp"
#include "lockstep/script/reference.hpp"

namespace lockstep::script {

/// What a dump can show or test for each atom: a property, the element, or a `c_`, `f_` or `v_` reference.
struct AtomAttribute {
  std::string name;
  const io::AtomColumn* property = nullptr;  ///< the type, for the element
  Reference reference = {};                  ///< if there is no property

  static AtomAttribute parse(Arguments& arguments);
  static AtomAttribute of_property(std::string_view name);

  io::DumpColumn::Kind kind() const;

  /// Itself, or one for each index of a range. Throws Error unless each has a value for each atom.
  std::vector<AtomAttribute> resolved(Session& session) const;

  /// In id order. A variable is evaluated for the group alone.
  std::vector<double> values(Session& session, GroupMask group) const;
};

/// One condition of `dump_modify thresh`.
class Threshold {
 public:
  /// Reads the attribute, the operator, and a number or LAST.
  explicit Threshold(Arguments& arguments);

  const AtomAttribute& attribute() const { return attribute_; }

  /// Clears the flags of the atoms that fail it, and notes all values for the next LAST.
  void filter(Session& session, GroupMask group, std::vector<bool>& is_chosen);

  void archive(Archive& archive);

 private:
  /// An atom that was not there the last time is compared with its present value.
  std::vector<double> exchange_last(const LongList<Atom>& atoms, const std::vector<double>& values);

  AtomAttribute attribute_;
  bool (*holds_)(double, double) = nullptr;
  std::optional<double> limit_;                  ///< none for LAST
  std::vector<std::pair<AtomId, double>> last_;  ///< in id order
};

}  // namespace lockstep::script
