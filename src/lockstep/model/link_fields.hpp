#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// A *link* is an interaction that names its atoms.
enum class LinkKind : std::uint8_t { bond, angle, dihedral, improper };

inline constexpr LinkKind kLinkKinds[] = {LinkKind::bond, LinkKind::angle, LinkKind::dihedral, LinkKind::improper};

constexpr std::string_view name_of(LinkKind kind) {
  constexpr std::string_view kNames[] = {"bond", "angle", "dihedral", "improper"};
  return kNames[static_cast<int>(kind)];
}

/// The potentials of one kind of link.
struct BondField {
  std::string style;                                     ///< empty for none
  std::map<int, std::vector<double>> coefficients = {};  ///< by type
  std::vector<std::string> settings = {};                ///< the words after the style's name
  std::map<int, std::string> sub_styles = {};            ///< by type, under `hybrid`
};

struct LinkFields {
  BondField bond;
  BondField angle;
  BondField dihedral;
  BondField improper;

  /// Weights of the pair potential between atoms one, two and three bonds apart.
  std::array<double, 3> special_weights{};
  std::array<double, 3> coulomb_weights{};  ///< likewise, for its Coulomb part
  bool special_needs_angle = false;         ///< the second weights are only for the two ends of an angle
  bool special_needs_dihedral = false;      ///< and the third for those of a dihedral

  BondField& of(LinkKind kind) { return this->*member_for(kind); }
  const BondField& of(LinkKind kind) const { return this->*member_for(kind); }

 private:
  static BondField LinkFields::*member_for(LinkKind kind) {
    return std::array{&LinkFields::bond, &LinkFields::angle, &LinkFields::dihedral,
                      &LinkFields::improper}[static_cast<int>(kind)];
  }
};

}  // namespace lockstep
