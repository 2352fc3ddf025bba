#include "lockstep/backend/cuda/tile_parts.hpp"

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <vector>

namespace lockstep::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;
constexpr unsigned kAllLanes = 0xffffffffU;

/// Work in the high bits and a number of tiles in the low, so that one scan sums both.
using Load = std::uint64_t;
constexpr int kTileBits = 28;

/// What a visit to a tile costs apart from its pairs, in rows of those.
constexpr std::uint32_t kWorkOfVisit = 6;

__device__ std::uint32_t tiles_in(Load load) { return static_cast<std::uint32_t>(load) & ((1U << kTileBits) - 1); }
__device__ std::uint64_t work_in(Load load) { return load >> kTileBits; }

/// What the kernels need of a Launch.
struct TileView {
  CellGrid grid;
  const std::uint32_t* cell_start;
  const Anchor* anchors;
  const Record* records;
  const TileRows* tile_rows;
  Partners bonded;
  ListedPulls arms;
  ListedPulls weighted;
  ListedTorsions torsions;
  std::uint32_t count;
  std::uint32_t owned;
  std::uint32_t tiles;
  bool* has_ghosts;
};

__global__ void find_tiles_with_ghosts(TileView view) {
  const std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x;
  if (slot / kWarp >= view.tiles) return;
  const bool has_any = __any_sync(kAllLanes, slot < view.count && view.records[slot].index >= view.owned);
  if (slot % kWarp == 0) view.has_ghosts[slot / kWarp] = has_any;
}

__device__ bool is_tied_to_ghost(const TileView& view, std::uint32_t index) {
  std::uint32_t highest = 0;
  for (std::uint32_t at = view.bonded.first(index); at < view.bonded.end(index); ++at)
    highest = max(highest, view.bonded.partner[at]);
  for (const ListedPulls& pulls : {view.arms, view.weighted}) {
    for (std::uint32_t at = pulls.first(index); at < pulls.end(index); ++at)
      highest = max(highest, max(pulls.pull[at].partner, pulls.pull[at].third));
  }
  for (std::uint32_t at = view.torsions.first(index); at < view.torsions.end(index); ++at) {
    for (const std::uint32_t other : view.torsions.torsion[at].other) highest = max(highest, other);
  }
  return highest >= view.owned;
}

/// These are the candidates of its list, and those of the wide path.
__device__ bool may_meet_ghost(const TileView& view, std::uint32_t slot) {
  bool may = false;
  for (int row = 0; row < view.grid.row_count() && !may; ++row) {
    view.grid.for_each_run(view.cell_start, view.anchors[slot].place, row, [&](std::uint32_t first, std::uint32_t end) {
      for (std::uint32_t at = first; at < end; at = (at / kWarp + 1) * kWarp) may |= view.has_ghosts[at / kWarp];
    });
  }
  return may;
}

/// Each tile has an entry for the interior, and `tiles` later one for the border.
__global__ void weigh_tiles(TileView view, Load* loads) {
  const std::uint32_t slot = blockIdx.x * kThreads + threadIdx.x;
  const std::uint32_t tile = slot / kWarp;
  if (tile >= view.tiles) return;
  const std::uint32_t index = slot < view.count ? view.records[slot].index : view.owned;
  const bool is_own = index < view.owned;
  const bool needs_ghost =
      is_own && (view.has_ghosts[tile] || is_tied_to_ghost(view, index) || may_meet_ghost(view, slot));
  const bool is_border = __any_sync(kAllLanes, needs_ghost);
  const bool has_own = __any_sync(kAllLanes, is_own);
  if (slot % kWarp != 0) return;
  const Load load = has_own ? Load{view.tile_rows[tile].wanted + kWorkOfVisit} << kTileBits | 1 : 0;
  loads[tile] = is_border ? 0 : load;
  loads[view.tiles + tile] = is_border ? load : 0;
}

// For these two, sums[at] is the load of the entries before `at`.

__global__ void list_tiles(const Load* sums, std::uint32_t tiles, std::uint32_t* chosen) {
  const std::uint32_t at = blockIdx.x * kThreads + threadIdx.x;
  if (at < 2 * tiles && sums[at + 1] != sums[at]) chosen[tiles_in(sums[at])] = at % tiles;
}

__global__ void deal_tiles(const Load* sums, std::uint32_t tiles, std::uint32_t blocks, std::uint32_t* first_tile) {
  const std::uint32_t at = blockIdx.x * kThreads + threadIdx.x;
  if (at > 2 * blocks) return;
  const std::uint32_t part = at < blocks ? 0 : 1;
  std::uint32_t low = part * tiles;
  std::uint32_t high = low + tiles;
  const std::uint64_t before = work_in(sums[low]) + work_in(sums[high] - sums[low]) * (at - part * blocks) / blocks;
  while (low < high) {
    const std::uint32_t middle = (low + high) / 2;
    work_in(sums[middle]) < before ? low = middle + 1 : high = middle;
  }
  first_tile[at] = tiles_in(sums[low]);
}

}  // namespace

template <class Real>
void TileParts::find(const Launch<Real>& launch, const Shape& shape, const Stream& stream) {
  constexpr const char* kDoing = "finding a domain's interior";
  blocks_ = shape.blocks;
  const std::uint32_t tiles = shape.tiles;
  const TileView view{.grid = launch.grid,
                      .cell_start = launch.cell_start,
                      .anchors = launch.anchors,
                      .records = launch.records[launch.progress.sorted],
                      .tile_rows = launch.lists.tile_rows,
                      .bonded = launch.tables.bonded,
                      .arms = launch.tables.arms,
                      .weighted = launch.tables.weighted,
                      .torsions = launch.tables.torsions,
                      .count = launch.count,
                      .owned = launch.owned,
                      .tiles = tiles,
                      .has_ghosts = has_ghosts_.at_least<bool>(tiles, stream)};
  const std::uint32_t entries = 2 * tiles + 1;
  Load* const loads = loads_.at_least<Load>(entries, stream);
  const auto begin = [&](auto kernel, std::size_t count, auto... arguments) {
    kernel<<<(count + kThreads - 1) / kThreads, kThreads, 0, stream.get()>>>(arguments...);
    check(cudaGetLastError(), kDoing);
  };
  const auto scan = [&](void* room, std::size_t& bytes) {
    check(cub::DeviceScan::ExclusiveSum(room, bytes, loads, loads, static_cast<int>(entries), stream.get()), kDoing);
  };
  begin(find_tiles_with_ghosts, std::size_t{tiles} * kWarp, view);
  begin(weigh_tiles, std::size_t{tiles} * kWarp, view, loads);
  std::size_t scan_bytes = 0;
  scan(nullptr, scan_bytes);
  scan(scan_.at_least<std::byte>(scan_bytes + 1, stream), scan_bytes);
  begin(list_tiles, entries, loads, tiles, tiles_.at_least<std::uint32_t>(tiles, stream));
  begin(deal_tiles, 2 * blocks_ + 1, loads, tiles, blocks_,
        first_tile_.at_least<std::uint32_t>(2 * kMostBlocks + 1, stream));
}

template void TileParts::find(const Launch<float>&, const Shape&, const Stream&);
template void TileParts::find(const Launch<double>&, const Shape&, const Stream&);

double TileParts::interior_share(const Stream& stream) const {
  if (blocks_ == 0) return 0;
  std::vector<std::uint32_t> first(2 * blocks_ + 1);
  stream.copy(first.data(), first_tile_.as<void>(), first.size() * sizeof first[0]);
  return first[blocks_] / static_cast<double>(std::max(first.back(), 1U));
}

}  // namespace lockstep::gpu
