#pragma once

// Writing and reading an atom's neighbours, in each layout (see launch.hpp).
//
// A writer is given words of one bit for each of 32 consecutive slots. A reader calls visit(point, is_real).

#include "lockstep/backend/cuda/atom_arrays.cuh"

namespace lockstep::gpu {
namespace {

/// How far ahead a streaming reader asks the card's cache for rows.
constexpr int kRowsAhead = 3;

/// This lane's entry in a row, counted from the first of the first tile.
__device__ __forceinline__ uint4* row_at(const Lists& lists, std::uint32_t row) {
  return lists.neighbours + std::size_t{row} * kWarp + lane();
}

template <class Layout>
class RowWriter;

/// Keeps the words until the end, so that the lanes of a warp fill their entries in step and store them side by side.
template <>
class RowWriter<Streaming> {
 public:
  struct Scratch {
    static constexpr int kMostWords = 26;
    uint2 words[kMostWords];
  };

  __device__ __forceinline__ RowWriter(uint4* row, std::uint32_t rows, Scratch& scratch)
      : most_(rows), row_(row), words_(scratch.words) {}

  __device__ __forceinline__ void add(std::uint32_t base, std::uint32_t near) {
    if (near != 0) words_[word_count_++] = {base, near};
    if (word_count_ == Scratch::kMostWords) write();
  }

  /// Returns the length, whether or not it fitted.
  __device__ __forceinline__ std::uint32_t finish() {
    write();
    return length_;
  }

 private:
  __device__ __forceinline__ void write() {
    int next_word = 0;
    uint2 word{};
    const auto peek = [&] {
      if (word.y == 0 && next_word < word_count_) word = words_[next_word++];
      return word.x + __ffs(static_cast<int>(word.y)) - 1;
    };
#pragma unroll 1
    for (std::uint32_t first = peek(); word.y != 0; first = peek(), ++length_) {
      word.y &= word.y - 1;
      // Slots come in ascending order, except across a periodic face. One that is out of reach begins the next entry.
      const auto offset = [&] {
        const std::uint32_t distance = peek() - first;
        const bool fits = word.y != 0 && distance <= 0xffff;
        if (fits) word.y &= word.y - 1;
        return fits ? distance : 0;
      };
      const auto two_offsets = [&] {
        const std::uint32_t low = offset();
        return low | offset() << 16;
      };
      const uint4 entry{first, two_offsets(), two_offsets(), two_offsets()};
      if (length_ < most_) __stcs(row_ + length_ * kWarp, entry);
    }
    word_count_ = 0;
  }

  const std::uint32_t most_;
  uint4* const row_;
  uint2* const words_;
  int word_count_ = 0;
  std::uint32_t length_ = 0;
};

/// Scatters 16-bit slots, in shared memory if there is room.
template <>
class RowWriter<Resident> {
 public:
  __device__ __forceinline__ RowWriter(const Lists& lists, const Seat& seat)
      : most_(lists.most_length),
        lane_bits_(seat.lane_bits),
        row_(seat.first_entry(lists.neighbours, lists.pair_rows)),
        staged_(lists.staging != 0 ? dynamic_storage + lists.staging + (warp() * lists.pair_rows * kWarp + lane())
                                   : row_),
        slots_(reinterpret_cast<std::uint16_t*>(staged_ - seat.share)) {
    length() = 0;
    __syncwarp();
  }

  __device__ __forceinline__ void add(std::uint32_t base, std::uint32_t near) {
    if (near == 0) return;
    std::uint32_t at = atomicAdd(&length(), __popc(near));
    if (at + __popc(near) > most_) return;
#pragma unroll 1
    for (; near != 0; near &= near - 1, ++at) {
      const std::uint32_t turn = at >> lane_bits_;
      const std::uint32_t entry = turn / 8 * kWarp + (at - (turn << lane_bits_));
      slots_[entry * 8 + turn % 8] = base + __ffs(static_cast<int>(near)) - 1;
    }
  }

  __device__ __forceinline__ std::uint32_t finish() {
    __syncwarp();
    const std::uint32_t rows =
        staged_ == row_ || length() > most_ ? 0 : (length() + (8U << lane_bits_) - 1) / 8 >> lane_bits_;
    for (std::uint32_t row = 0; row < rows; ++row) row_[row * kWarp] = staged_[row * kWarp];
    return length();
  }

 private:
  __device__ __forceinline__ std::uint32_t& length() const {
    __shared__ std::uint32_t lengths[Resident::kThreads];
    return lengths[threadIdx.x >> lane_bits_];
  }

  const std::uint32_t most_;
  const int lane_bits_;
  uint4* const row_;
  uint4* const staged_;
  std::uint16_t* const slots_;
};

/// Written as a mask, the compiler would fold it into a longer computation of the address.
__device__ __forceinline__ std::uint32_t half_of(std::uint32_t word, int half) {
  std::uint32_t value;
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(value) : "r"(word), "r"(half == 0 ? 0x4410 : 0x4432));
  return value;
}

template <int AtOnce, class Real, class Visit>
__device__ __forceinline__ void read_row(Streaming /*layout*/, const Point<Real>* points, const Seat& /*seat*/,
                                         const uint4* row, uint4 next, std::uint32_t length, Visit visit) {
#pragma unroll 1
  for (; length > 0; --length) {
    const Point<Real>* const base = points + next.x;
    const std::uint32_t pairs[3] = {next.y, next.z, next.w};
    const auto offset = [&](int k) { return k == 0 ? 0 : half_of(pairs[(k - 1) / 2], (k - 1) % 2); };
    LOCKSTEP_UNROLL
    for (int first = 0; first < Streaming::kNeighboursPerEntry; first += AtOnce) {
      if (first > 0 && offset(first) == 0) break;
      Point<Real> there[AtOnce];
      LOCKSTEP_UNROLL
      for (int k = first; k < first + AtOnce && k < Streaming::kNeighboursPerEntry; ++k)
        there[k - first] = load_whole(base + offset(k));
      if (first == 0) {
        row += kWarp;
        if (length > 1) next = load_once(row);
        if (length > kRowsAhead) prefetch(row + (kRowsAhead - 1) * kWarp);
      }
      LOCKSTEP_UNROLL
      for (int k = first; k < first + AtOnce && k < Streaming::kNeighboursPerEntry; ++k)
        visit(there[k - first], k == 0 || offset(k) != 0);
    }
  }
}

template <int AtOnce, class Real, class Visit>
__device__ __forceinline__ void read_row(Resident /*layout*/, const Point<Real>* points, const Seat& seat,
                                         const uint4* row, uint4 next, std::uint32_t length, Visit visit) {
#pragma unroll 1
  for (auto left = static_cast<int>(seat.dealt(length)); left > 0; left -= Resident::kNeighboursPerEntry) {
    const std::uint32_t pairs[4] = {next.x, next.y, next.z, next.w};
    LOCKSTEP_UNROLL
    for (int first = 0; first < Resident::kNeighboursPerEntry; first += AtOnce) {
      if (first >= left) break;
      Point<Real> there[AtOnce];
      LOCKSTEP_UNROLL
      for (int k = first; k < first + AtOnce; ++k) {
        there[k - first] = load_whole(points + (k >= left ? seat.slot : half_of(pairs[k / 2], k % 2)));
      }
      row += first == 0 ? kWarp : 0;
      if (first == 0 && left > Resident::kNeighboursPerEntry) next = load_whole(row);
      // The arithmetic of up to four neighbours overlaps.
      LOCKSTEP_UNROLL
      for (int k = first; k < first + AtOnce; ++k) {
        if ((k == 4 || k == 6) && k >= left) break;
        visit(there[k - first], k < left);
      }
    }
  }
}

/// The eight 16-bit numbers of an entry.
struct NumberQueue {
  __device__ __forceinline__ explicit NumberQueue(uint4 entry)
      : near(entry.x | std::uint64_t{entry.y} << 32), far(entry.z | std::uint64_t{entry.w} << 32) {}

  __device__ __forceinline__ void pop(int count) {
    near = count == 4 ? far : near >> (16 * count % 64) | far << (64 - 16 * count);
    far = count == 4 ? 0 : far >> (16 * count % 64);
  }

  /// A streaming entry begins with a whole slot, which becomes the offset 0.
  __device__ __forceinline__ void begin_with_own_slot() {
    pop(1);
    near &= ~std::uint64_t{0xffff};
  }

  __device__ __forceinline__ std::uint32_t operator[](int k) const {
    return static_cast<std::uint32_t>(near >> (16 * k)) & 0xffff;
  }

  std::uint64_t near;
  std::uint64_t far;
};

/// For styles with long arithmetic: one loop takes an entry `AtOnce` neighbours at a time, so they are inlined less
/// often. It calls visit(point, slot, is_real), and the slot is a valid one even for padding.
template <int AtOnce, class Layout, class Real, class Visit>
__device__ __forceinline__ void read_row_rolled(const Point<Real>* points, const Seat& seat, const uint4* row,
                                                uint4 next, std::uint32_t length, Visit visit) {
  static_assert(AtOnce == 1 || AtOnce == 2 || AtOnce == 4);
  constexpr int kPerEntry = Layout::kIsResident ? Resident::kNeighboursPerEntry : 1;
#pragma unroll 1
  for (auto left = static_cast<int>(Layout::kIsResident ? seat.dealt(length) : length); left > 0; left -= kPerEntry) {
    NumberQueue queue(next);
    const std::uint32_t base = Layout::kIsResident ? 0 : next.x;
    if constexpr (!Layout::kIsResident) queue.begin_with_own_slot();
    row += kWarp;
    if (left > kPerEntry) next = Layout::kIsResident ? load_whole(row) : load_once(row);
    if (!Layout::kIsResident && left > kRowsAhead) prefetch(row + (kRowsAhead - 1) * kWarp);

    const auto number = [&](int k) { return queue[k]; };
    const auto is_real = [&](int first, int k) {
      return Layout::kIsResident ? first + k < left : first + k == 0 || number(k) != 0;
    };
#pragma unroll 1
    for (int first = 0; first < 8 && is_real(first, 0); first += AtOnce, queue.pop(AtOnce)) {
      const auto slot = [&](int k) { return base + (is_real(first, k) ? number(k) : 0); };
      Point<Real> there[AtOnce];
      LOCKSTEP_UNROLL
      for (int k = 0; k < AtOnce; ++k) there[k] = load_whole(points + slot(k));
      LOCKSTEP_UNROLL
      for (int k = 0; k < AtOnce; ++k) visit(there[k], slot(k), is_real(first, k));
    }
  }
}

}  // namespace
}  // namespace lockstep::gpu
