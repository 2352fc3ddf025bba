#include "lockstep/script/measures/neighbour_shells.hpp"

#include <algorithm>

#include "lockstep/script/computes/pair_search.hpp"

namespace lockstep::script {
namespace {

bool is_nearer(const ShellMember& a, const ShellMember& b) {
  return a.distance_squared != b.distance_squared ? a.distance_squared < b.distance_squared : a.index < b.index;
}

/// Keeps the shell in order.
void keep_if_near(Shell& shell, const ShellMember& member, std::size_t count) {
  if (shell.size() < count) {
    shell.push_back(member);
  } else if (!is_nearer(member, shell.back())) {
    return;
  }
  std::size_t place = shell.size() - 1;
  for (; place > 0 && is_nearer(member, shell[place - 1]); --place) shell[place] = shell[place - 1];
  shell[place] = member;
}

}  // namespace

std::vector<Shell> neighbour_shells(const System& system, GroupMask group, double cutoff, std::size_t count) {
  constexpr std::size_t kUsualCount = 16;
  std::vector<Shell> shells(system.atoms.size());
  const auto offer = [&](std::uint32_t centre, const ShellMember& member) {
    if ((system.atoms[centre].groups & group) == 0) return;
    Shell& shell = shells[centre];
    if (shell.empty()) shell.reserve(count > 0 ? std::min(count, kUsualCount) : kUsualCount);
    count > 0 ? keep_if_near(shell, member, count) : shell.push_back(member);
  };
  const PairSearch search(system, kGroupAll, cutoff);
  search.for_each_pair([&](std::uint32_t member, std::span<const PairSearch::Neighbour> neighbours) {
    const Member& one = search.members()[member];
    for (const PairSearch::Neighbour& neighbour : neighbours) {
      const Member& other = search.members()[neighbour.member];
      const Vec3<double> d = search.separation(member, neighbour);
      offer(one.index, {{-d[0], -d[1], -d[2]}, neighbour.distance_squared, other.index});
      offer(other.index, {d, neighbour.distance_squared, one.index});
    }
  });
  for (Shell& shell : shells) {
    if (shell.size() < count) shell.clear();
  }
  return shells;
}

}  // namespace lockstep::script
