#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::picture {

class Scene;

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> bytes;  ///< red, green and blue of each pixel, by rows from the top
};

/// It uses only arithmetic that IEEE 754 defines to the bit, so every machine draws the same pixels.
Image draw(const Scene& scene);

enum class ImageFormat : std::uint8_t { png, jpeg, ppm };

/// By the name's ending. As in LAMMPS, an unknown one means PPM.
ImageFormat image_format_of(std::string_view path);

/// The bytes of a file.
std::string encode(const Image& image, ImageFormat format);

}  // namespace lockstep::picture
