// The choices of partners for bonds that form or break.

#include "lockstep/backend/cuda/members.hpp"

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 128;

struct Choosing {
  MembersOnCard atoms;
  Ties ties;
  PairingRule rule;
  std::uint32_t* partners;  ///< by index; only the members' are written
  IndexPair* found;         ///< the first holds the number of those that follow
};

__device__ const Member* own_member(const Choosing& choosing) {
  const std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x;
  return slot < choosing.atoms.starts[choosing.rule.grid.cell_count()] ? choosing.atoms.members + slot : nullptr;
}

__device__ std::uint32_t nearest_free(const Choosing& choosing, const Member& one) {
  const PairingRule& rule = choosing.rule;
  PartnerChoice choice;
  if (!rule.is_free(choosing.ties, one)) return choice.partner;
  rule.grid.for_each_near_row(rule.grid.cell_of(one.position), [&](const CellRow& row) {
    const std::uint32_t end = choosing.atoms.starts[row.end];
    for (std::uint32_t at = choosing.atoms.starts[row.first]; at < end; ++at) {
      const Member other = choosing.atoms.members[at];
      const double distance_squared = rule.distance_squared(one, other);
      if (distance_squared < rule.grid.cutoff_squared && rule.is_free(choosing.ties, other) &&
          rule.may_join(choosing.ties, one, other, distance_squared))
        choice.consider(distance_squared, other.index);
    }
  });
  return choice.partner;
}

__global__ void __launch_bounds__(kThreads) choose_partners(const __grid_constant__ Choosing choosing) {
  const Member* const own = own_member(choosing);
  if (own == nullptr) return;
  const Member one = *own;
  const auto member_at = [&](std::uint32_t index) -> const Member* {
    const std::uint32_t slot = choosing.atoms.slots[index];
    return slot == MembersOnCard::kNoSlot ? nullptr : choosing.atoms.members + slot;
  };
  choosing.partners[one.index] =
      choosing.rule.breaks ? choosing.rule.most_stretched(choosing.ties, one, member_at) : nearest_free(choosing, one);
}

__global__ void __launch_bounds__(kThreads) gather_mutual(const __grid_constant__ Choosing choosing) {
  const Member* const own = own_member(choosing);
  if (own == nullptr) return;
  const std::uint32_t index = own->index;
  const std::uint32_t partner = choosing.partners[index];
  if (partner < index && choosing.partners[partner] == index)
    choosing.found[1 + atomicAdd(&choosing.found->first, 1U)] = {partner, index};
}

}  // namespace

std::vector<IndexPair> PairChooser::operator()(const MembersOnCard& atoms, const Ties& ties, const PairingRule& rule,
                                               const Stream& stream) {
  // One copy brings the count and, at most steps, all of the pairs.
  constexpr std::size_t kFirstCopy = 256;
  const Choosing choosing{atoms, ties, rule, partners_.at_least<std::uint32_t>(atoms.most + 1, stream),
                          found_.at_least<IndexPair>(atoms.most / 2 + kFirstCopy, stream)};
  check(cudaMemsetAsync(choosing.found, 0, sizeof(IndexPair), stream.get()), "clearing memory");
  choose_partners<<<atoms.most / kThreads + 1, kThreads, 0, stream.get()>>>(choosing);
  gather_mutual<<<atoms.most / kThreads + 1, kThreads, 0, stream.get()>>>(choosing);
  check(cudaGetLastError(), "choosing partners for bonds");
  std::vector<IndexPair> pairs(kFirstCopy);
  stream.copy(pairs.data(), choosing.found, pairs.size() * sizeof(IndexPair));
  pairs.resize(std::size_t{pairs.front().first} + 1);
  if (pairs.size() > kFirstCopy) stream.copy(pairs.data(), choosing.found, pairs.size() * sizeof(IndexPair));
  pairs.erase(pairs.begin());
  return pairs;
}

}  // namespace lockstep::gpu
