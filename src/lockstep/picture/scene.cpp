#include "lockstep/picture/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lockstep/model/vector_sums.hpp"
#include "lockstep/numerics/elementary.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::picture {
namespace {

constexpr int kMostPixelsToSmooth = 4096 * 4096;

/// So that no atom falls between the samples.
constexpr double kLeastRadius = 0.75;

/// Beyond this, the squares of a shape's lengths could leave the range of a float.
constexpr double kFarthest = 1e8;

Vec3<double> cross(const Vec3<double>& a, const Vec3<double>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vec3<double> unit(const Vec3<double>& v) {
  const double length = std::sqrt(dot(v, v));
  return {v[0] / length, v[1] / length, v[2] / length};
}

bool is_in_reach(const Vec3<float>& point) {
  return std::ranges::all_of(point.component, [](float value) { return std::abs(value) < kFarthest; });
}

}  // namespace

Camera::Camera(double polar, double azimuth, const Vec3<double>& up) {
  if (!(dot(up, up) > 0)) throw Error("the `up` direction of a picture cannot be 0");
  const double theta = polar * std::numbers::pi / 180;
  const double phi = azimuth * std::numbers::pi / 180;
  backward = {math::sin(theta) * math::cos(phi), math::sin(theta) * math::sin(phi), math::cos(theta)};
  right = cross(unit(up), backward);
  // Looking along `up` leaves the roll open, and the azimuth then sets it.
  if (dot(right, right) < 1e-20) right = {-math::sin(phi), math::cos(phi), 0};
  right = unit(right);
  upward = cross(backward, right);
}

Scene::Scene(const Camera& camera, const Finish& finish)
    : camera_(camera),
      finish_(finish),
      samples_(finish.is_smooth && finish.width * finish.height <= kMostPixelsToSmooth ? 2 : 1),
      scale_(rows() / camera.height) {}

Vec3<float> Scene::projected(const Vec3<double>& point) const {
  const Vec3<double> offset = minus(point, camera_.centre);
  return converted<float, double>({0.5 * columns() + scale_ * dot(offset, camera_.right),
                                   0.5 * rows() - scale_ * dot(offset, camera_.upward),
                                   scale_ * dot(offset, camera_.backward)});
}

void Scene::add_ball(const Vec3<double>& centre, double diameter, const Color& color) {
  add_tube(centre, centre, diameter, color);
}

void Scene::add_tube(const Vec3<double>& from, const Vec3<double>& to, double diameter, const Color& color) {
  if (!(diameter > 0)) return;
  const Shape shape{projected(from), projected(to),
                    static_cast<float>(std::clamp(0.5 * scale_ * diameter, kLeastRadius, kFarthest)), color};
  if (is_in_reach(shape.from) && is_in_reach(shape.to)) shapes_.push_back(shape);
}

void Scene::add_rod(const Vec3<double>& from, const Vec3<double>& to, double diameter, const Color& color) {
  add_tube(from, to, diameter, color);
  add_ball(from, diameter, color);
  add_ball(to, diameter, color);
}

}  // namespace lockstep::picture
