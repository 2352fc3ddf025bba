#pragma once

#include <cstdint>
#include <vector>

#include "lockstep/model/atoms.hpp"
#include "lockstep/numerics/space.hpp"

namespace lockstep {

/// The wide path's view of atoms in id order, with every atom a candidate.
class AllAtoms {
 public:
  template <class Real>
  AllAtoms(const Atoms& atoms, const Space<Real>& space) : atoms_(atoms) {
    for (const Atom& atom : atoms) fractions_.push_back(space.fractions(atom.position));
  }

  Vec3<double> position(std::uint32_t slot) const { return atoms_[slot].position; }
  Vec3<std::uint64_t> fraction(std::uint32_t slot) const { return fractions_[slot]; }
  int type(std::uint32_t slot) const { return atoms_[slot].type - 1; }
  static std::uint32_t index(std::uint32_t slot) { return slot; }
  static std::uint32_t slot_of(std::uint32_t index) { return index; }

  template <class Visit>
  void for_each_candidate(std::uint32_t /*slot*/, Visit visit) const {
    for (std::uint32_t other = 0; other < atoms_.size(); ++other) visit(other);
  }

 private:
  const Atoms& atoms_;
  std::vector<Vec3<std::uint64_t>> fractions_;
};

}  // namespace lockstep
