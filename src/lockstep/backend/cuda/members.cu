#include "lockstep/backend/cuda/members.hpp"

#include <cub/device/device_scan.cuh>

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;

struct Sorting {
  AtomsOnCard atoms;
  TypesOnCard types;
  std::uint32_t count;
  PairGrid grid;
  GroupMask group;
  std::uint32_t* counts;
  std::uint32_t* starts;
  Member* members;
  std::uint32_t* slots;
};

/// It first counts the members of each cell. When it places them, it counts down again.
template <bool Places>
__global__ void visit_members(const __grid_constant__ Sorting sorting) {
  const std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x;
  if (slot >= sorting.count) return;
  const AtomsOnCard& atoms = sorting.atoms;
  const auto site = math::bit_cast<Site>(TwoHalves{{atoms.sites[slot], atoms.sites[slot + atoms.stride]}});
  if ((site.groups & sorting.group) == 0) return;
  const Vec3<double> position = sorting.grid.wrapped(site.position);
  const std::uint32_t cell = sorting.grid.index_of(sorting.grid.cell_of(position));
  if constexpr (Places) {
    const std::uint32_t place = sorting.starts[cell] + atomicSub(sorting.counts + cell, 1U) - 1;
    const std::uint32_t index = atoms.records[slot].index;
    const std::uint32_t type = sorting.types.first[std::size_t{slot} * sorting.types.stride];
    sorting.members[place] = {position, index, static_cast<std::int32_t>(type)};
    sorting.slots[index] = place;
  } else {
    atomicAdd(sorting.counts + cell, 1U);
  }
}

}  // namespace

MembersOnCard MemberSorter::operator()(const AtomsOnCard& atoms, TypesOnCard types, std::uint32_t count,
                                       const PairGrid& grid, GroupMask group, const Stream& stream) {
  const std::uint32_t entries = grid.cell_count() + 1;
  const Sorting sorting{atoms,
                        types,
                        count,
                        grid,
                        group,
                        counts_.at_least<std::uint32_t>(entries, stream),
                        starts_.at_least<std::uint32_t>(entries, stream),
                        members_.at_least<Member>(count, stream),
                        slots_.at_least<std::uint32_t>(count, stream)};
  const auto scan = [&](void* room, std::size_t& bytes) {
    check(cub::DeviceScan::ExclusiveSum(room, bytes, sorting.counts, sorting.starts, static_cast<int>(entries),
                                        stream.get()),
          "sorting the atoms");
  };
  std::size_t scan_bytes = 0;
  scan(nullptr, scan_bytes);
  void* const scan_room = scan_.at_least<std::byte>(scan_bytes + 1, stream);
  check(cudaMemsetAsync(sorting.counts, 0, entries * sizeof(std::uint32_t), stream.get()), "clearing memory");
  if (group != kGroupAll && count > 0)
    check(cudaMemsetAsync(sorting.slots, 0xff, count * sizeof(std::uint32_t), stream.get()), "clearing memory");
  visit_members<false><<<count / kThreads + 1, kThreads, 0, stream.get()>>>(sorting);
  check(cudaGetLastError(), "sorting the atoms");
  scan(scan_room, scan_bytes);
  visit_members<true><<<count / kThreads + 1, kThreads, 0, stream.get()>>>(sorting);
  check(cudaGetLastError(), "sorting the atoms");
  return {sorting.starts, sorting.members, sorting.slots, count};
}

}  // namespace lockstep::gpu
