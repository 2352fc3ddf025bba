#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace lockstep::parallel {

/// The index of a number, in a table with open addressing.
class Directory {
 public:
  static constexpr std::uint32_t kAbsent = ~0U;

  explicit Directory(const std::vector<std::uint32_t>& numbers)
      : bits_(static_cast<int>(std::bit_width(2 * numbers.size() + 64))),
        entries_(std::size_t{1} << bits_, {kAbsent, kAbsent}) {
    for (std::uint32_t index = 0; index < numbers.size(); ++index)
      entries_[place_of(numbers[index])] = {numbers[index], index};
  }

  std::uint32_t operator()(std::uint32_t number) const { return entries_[place_of(number)].second; }

 private:
  /// Runs of eight numbers stay together, as the partners along a chain do.
  std::size_t place_of(std::uint32_t number) const {
    std::size_t place = ((number >> 3) * 0x9e3779b97f4a7c15ULL >> (64 - bits_)) ^ (number & 7);
    while (entries_[place].first != number && entries_[place].first != kAbsent)
      place = (place + 1) & (entries_.size() - 1);
    return place;
  }

  int bits_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entries_;
};

}  // namespace lockstep::parallel
