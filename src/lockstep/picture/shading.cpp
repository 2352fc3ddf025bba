// From the nearest shapes to pixels. Light adds up in the squares of the colours, which is near a screen's curve.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "lockstep/numerics/elementary.hpp"
#include "lockstep/picture/depth_map.hpp"
#include "lockstep/picture/image.hpp"

namespace lockstep::picture {
namespace {

using Light = Vec3<float>;

// Directions to the lights, and that halfway between the key light and the viewer.
constexpr Vec3<float> kKeyLight{-0.40F, -0.56F, 0.725F};
constexpr Vec3<float> kFillLight{0.70F, 0.15F, 0.70F};
constexpr Vec3<float> kHighlight{-0.2153F, -0.3015F, 0.9288F};

Light squared(const Color& color) {
  return {color.red * color.red, color.green * color.green, color.blue * color.blue};
}

Vec3<float> normal_at(const Shape& shape, const Vec3<float>& point) {
  Vec3<float> normal{};
  Vec3<float> axis{};
  for (int part = 0; part < 3; ++part) {
    normal[part] = (point[part] - shape.from[part]) / shape.radius;
    axis[part] = shape.to[part] - shape.from[part];
  }
  const float along = shape.is_ball() ? 0 : dot(normal, axis) / dot(axis, axis);
  for (int part = 0; part < 3; ++part) normal[part] -= along * axis[part];
  return normal;
}

class Shader {
 public:
  explicit Shader(const Scene& scene) : scene_(scene), map_(scene) {
    double radii = 0;
    for (const Shape& shape : scene.shapes()) radii += shape.radius;
    const double mean_radius = radii / static_cast<double>(std::max<std::size_t>(scene.shapes().size(), 1));
    reach_ = static_cast<float>(std::clamp(6 * mean_radius, 0.03 * scene.rows(), 0.15 * scene.rows()));
    // Each sample of a pixel probes along a spiral of its own.
    constexpr double kGoldenAngle = 2.399963229728653;
    for (int point = 0; point < kPatterns * kProbes; ++point) {
      const double distance = 1 + reach_ * (point + 1.0) / (kPatterns * kProbes);
      const int probe = point / kPatterns;
      const double angle = kGoldenAngle * probe + std::numbers::pi / 2 * (point % kPatterns);
      probes_[point % kPatterns][probe] = {static_cast<int>(distance * math::cos(angle)),
                                           static_cast<int>(distance * math::sin(angle))};
    }
  }

  Light light_at(int column, int row, int pattern) const {
    const Finish& finish = scene_.finish();
    const float depth = map_.depth(column, row);
    if (depth == DepthMap::kEmpty) return squared(finish.background);
    const Shape& shape = scene_.shapes()[map_.shape(column, row)];
    const Vec3<float> normal =
        normal_at(shape, {static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F, depth});
    const float hidden = finish.occlusion > 0 ? hidden_share(column, row, normal, pattern) : 0;
    const float open = std::max(0.1F, 1 - 3.2F * finish.occlusion * hidden);
    // A darker rim sets a ball off from those behind it.
    const float rim = std::clamp(0.35F + 1.8F * normal[2], 0.0F, 1.0F);
    const float diffuse =
        0.30F + 0.74F * std::max(dot(normal, kKeyLight), 0.0F) + 0.20F * std::max(dot(normal, kFillLight), 0.0F);
    float shine = std::clamp(dot(normal, kHighlight), 0.0F, 1.0F);
    for (int squarings = 0; squarings < 6; ++squarings) shine = shine < 1e-6F ? 0 : shine * shine;
    Light light = squared(shape.color);
    for (float& part : light.component)
      part = std::min(1.0F, open * (part * diffuse * rim + 0.4F * finish.gloss * shine));
    return light;
  }

 private:
  static constexpr int kPatterns = 4;
  static constexpr int kProbes = 12;

  /// How much of the sky above a surface the surfaces around it take.
  float hidden_share(int column, int row, const Vec3<float>& normal, int pattern) const {
    const float depth = map_.depth(column, row);
    float sum = 0;
    for (const auto& [right, down] : probes_[pattern]) {
      const float other =
          map_.depth(std::clamp(column + right, 0, scene_.columns() - 1), std::clamp(row + down, 0, scene_.rows() - 1));
      if (other == DepthMap::kEmpty) continue;
      const Vec3<float> way{static_cast<float>(right), static_cast<float>(down), other - depth};
      const float distance_squared = dot(way, way) + 1;
      const float elevation = dot(normal, way) / std::sqrt(distance_squared);
      sum += std::max(elevation - 0.1F, 0.0F) / (1 + distance_squared / (16 * reach_ * reach_));
    }
    return sum / kProbes;
  }

  const Scene& scene_;
  DepthMap map_;
  float reach_ = 0;
  std::array<std::array<std::array<int, 2>, kProbes>, kPatterns> probes_{};
};

}  // namespace

Image draw(const Scene& scene) {
  const Shader shader(scene);
  const int side = scene.samples();
  Image image{scene.finish().width, scene.finish().height, {}};
  image.bytes.reserve(std::size_t{3} * image.width * image.height);
  for (int row = 0; row < scene.rows(); row += side) {
    for (int column = 0; column < scene.columns(); column += side) {
      Light sum{};
      for (int sample = 0; sample < side * side; ++sample) {
        const Light light = shader.light_at(column + sample % side, row + sample / side, sample);
        for (int part = 0; part < 3; ++part) sum[part] += light[part];
      }
      for (const float part : sum.component)
        image.bytes.push_back(static_cast<std::uint8_t>(std::lrint(255 * std::sqrt(part) / static_cast<float>(side))));
    }
  }
  return image;
}

}  // namespace lockstep::picture
