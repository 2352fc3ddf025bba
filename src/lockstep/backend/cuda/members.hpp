#pragma once

// A group's atoms sorted into a PairGrid on a card, and what is measured on them.

#include "lockstep/backend/cuda/read_back.hpp"
#include "lockstep/backend/sampler.hpp"

namespace lockstep::gpu {

/// Beside AtomsOnCard, for points of either precision.
struct TypesOnCard {
  const std::uint32_t* first;
  std::uint32_t stride;  ///< in words
};

struct MembersOnCard {
  static constexpr std::uint32_t kNoSlot = ~0U;

  const std::uint32_t* starts;  ///< of each cell, and then the end
  const Member* members;
  const std::uint32_t* slots;  ///< by index; kNoSlot outside the group
  std::uint32_t most;          ///< the number of all atoms
};

class MemberSorter {
 public:
  /// The result lasts until the next call.
  MembersOnCard operator()(const AtomsOnCard& atoms, TypesOnCard types, std::uint32_t count, const PairGrid& grid,
                           GroupMask group, const Stream& stream);

 private:
  Buffer counts_;
  Buffer starts_;
  Buffer members_;
  Buffer slots_;
  Buffer scan_;
};

/// What switches pairs off, apart from their types.
struct PairRules {
  int atom_types;
  Partners excluded;
  const Shunning* shunning;
};

PairCounts count_pairs(const MembersOnCard& atoms, const PairRules& rules, const PairHistograms& histograms,
                       const Stream& stream);

class PairChooser {
 public:
  /// The members must be those of the rule's group, in its grid.
  std::vector<IndexPair> operator()(const MembersOnCard& atoms, const Ties& ties, const PairingRule& rule,
                                    const Stream& stream);

 private:
  Buffer partners_;
  Buffer found_;
};

/// The members must be all atoms.
template <class Real>
std::vector<AtomShare> find_shares(const MembersOnCard& atoms, const ForceTables<Real>& tables,
                                   const ShareRequest& request, const Stream& stream);

}  // namespace lockstep::gpu
