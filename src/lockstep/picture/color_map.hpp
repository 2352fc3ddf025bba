#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lockstep/picture/color.hpp"

namespace lockstep::picture {

/// Turns numbers into colours, as `dump_modify amap` describes.
struct ColorMap {
  enum class Style : std::uint8_t { continuous, discrete, sequential };

  /// Its values are infinite for the ends of the range. A continuous map uses only `from`, and a sequential one
  /// neither.
  struct Entry {
    double from = 0;
    double to = 0;
    Color color;
  };

  std::optional<double> low;  ///< of the range; by default the least value in the picture
  std::optional<double> high;
  Style style = Style::continuous;
  bool is_fractional = true;  ///< entries and bins are in shares of the range
  double bin_width = 1;
  std::vector<Entry> entries;

  /// A continuous map with these colours at equal distances.
  static ColorMap through(std::span<const Color> colors);

  std::vector<Color> colors_of(std::span<const double> values) const;
};

}  // namespace lockstep::picture
