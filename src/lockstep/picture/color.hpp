#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace lockstep::picture {

/// Each from 0 to 1, as a screen takes them.
struct Color {
  float red = 0;
  float green = 0;
  float blue = 0;
};

/// From six hexadecimal digits, as in 0xff8000.
constexpr Color rgb(unsigned digits) {
  return {static_cast<float>(digits >> 16) / 255, static_cast<float>(digits >> 8 & 255) / 255,
          static_cast<float>(digits & 255) / 255};
}

struct NamedColor {
  std::string_view name;
  unsigned digits;
};

/// Those of CSS.
std::span<const NamedColor> named_colors();

struct ElementLook {
  std::string_view name;
  unsigned digits;
  double diameter;  ///< in ångströms, for a ball-and-stick model
};

/// Of the common elements.
std::optional<ElementLook> find_element(std::string_view symbol);

}  // namespace lockstep::picture
