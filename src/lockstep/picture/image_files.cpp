// stb's writers are compiled in, with their own compressor, so the bytes do not depend on a machine's zlib or libjpeg.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <fmt/core.h>
#include <stb_image_write.h>

#include <new>

#include "lockstep/picture/image.hpp"

namespace lockstep::picture {
namespace {

void append_to_string(void* text, void* bytes, int count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
}

}  // namespace

ImageFormat image_format_of(std::string_view path) {
  if (path.ends_with(".png") || path.ends_with(".PNG")) return ImageFormat::png;
  for (const std::string_view ending : {".jpg", ".JPG", ".jpeg", ".JPEG"}) {
    if (path.ends_with(ending)) return ImageFormat::jpeg;
  }
  return ImageFormat::ppm;
}

std::string encode(const Image& image, ImageFormat format) {
  // Above 90, colours keep the full resolution and do not bleed over small atoms.
  constexpr int kJpegQuality = 92;
  const auto& [width, height, pixels] = image;
  if (format == ImageFormat::ppm)
    return fmt::format("P6\n{} {}\n255\n", width, height).append(pixels.begin(), pixels.end());
  std::string bytes;
  const int has_written =
      format == ImageFormat::png
          ? stbi_write_png_to_func(append_to_string, &bytes, width, height, 3, pixels.data(), 0)
          : stbi_write_jpg_to_func(append_to_string, &bytes, width, height, 3, pixels.data(), kJpegQuality);
  if (has_written == 0) throw std::bad_alloc();
  return bytes;
}

}  // namespace lockstep::picture
