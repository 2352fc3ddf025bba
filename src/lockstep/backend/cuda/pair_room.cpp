#include "lockstep/backend/cuda/pair_room.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "lockstep/backend/row_division.hpp"

namespace lockstep::gpu {
namespace {

constexpr std::size_t kBytesPerRow = kWarp * sizeof(uint4);

}  // namespace

void PairRoom::make(const Shape& shape, const Outlook& outlook, Lists& lists) {
  if (!is_streaming_) most_neighbours_ = std::max<double>(most_neighbours_, outlook.longest);
  if (volume_ > 0) most_neighbours_ *= outlook.volume / volume_;
  most_neighbours_ = std::max(most_neighbours_, outlook.even_neighbours);
  volume_ = outlook.volume;
  is_streaming_ = !shape.is_resident;

  const std::size_t bytes =
      kBytesPerRow * (is_streaming_ ? size_streaming(shape, outlook, lists) : size_resident(shape, lists));
  if (bytes <= rows_.bytes() && 2 * bytes > rows_.bytes()) return;
  rows_ = {};
  check(cudaStreamSynchronize(stream_.get()), "freeing memory");
  rows_ = Buffer::on_card(bytes, stream_);
  lists.neighbours = rows_.as<uint4>();
}

/// Such a system is small, so every tile gets as many rows as the most crowded atom.
std::size_t PairRoom::size_resident(const Shape& shape, Lists& lists) const {
  const std::uint32_t per_row = Resident::kNeighboursPerEntry << shape.lane_bits;
  const double affordable = std::max(1.0, most_bytes_ / static_cast<double>(shape.tiles * kBytesPerRow)) * per_row;
  const double limit = std::min(shape.most_length(), std::floor(affordable));

  // Lists grow before they are full, since an atom that does not fit is slow until they have. Rows that no atom
  // reaches cost memory but no time.
  const double crowded = 1.4 * most_neighbours_ + 24;
  lists.most_length = static_cast<std::uint32_t>(std::min(1.1 * crowded + 1, limit));
  lists.crowded_length = lists.most_length < limit ? static_cast<std::uint32_t>(crowded) : ~0U;
  lists.pair_rows = (lists.most_length + per_row - 1) / per_row;
  return std::size_t{shape.tiles} * lists.pair_rows;
}

std::size_t PairRoom::size_streaming(const Shape& shape, const Outlook& outlook, Lists& lists) {
  const double guess = std::min(shape.length_of(1.15 * outlook.even_neighbours), shape.most_length());
  std::vector<std::uint32_t> wanted(shape.tiles, static_cast<std::uint32_t>(std::ceil(guess)));
  lists.tile_rows = tile_rows_.at_least<TileRows>(shape.tiles, stream_);
  if (built_volume_ > 0) {
    std::vector<TileRows> tiles(shape.tiles);
    stream_.copy(tiles.data(), lists.tile_rows, tiles.size() * sizeof(TileRows));
    std::ranges::transform(tiles, wanted.begin(), &TileRows::wanted);
  }
  const RowDivision rows =
      divide_rows(wanted, built_volume_ > 0 ? volume_ / built_volume_ : 1, most_bytes_ / kBytesPerRow);
  lists.most_length = static_cast<std::uint32_t>(shape.most_length());
  lists.pair_rows = std::min(rows.own, lists.most_length);

  RowPool& pool = lists.pool;
  pool.first = shape.tiles * lists.pair_rows;
  pool.rows = rows.pool;
  pool.alarm = rows.is_short ? std::numeric_limits<decltype(pool.alarm)>::max() : rows.pool - rows.pool / 5;
  pool.taken = taken_.at_least<decltype(pool.alarm)>(1, stream_);
  return std::size_t{pool.first} + pool.rows;
}

}  // namespace lockstep::gpu
