#pragma once

#include <vector>

#include "lockstep/numerics/vec3.hpp"
#include "lockstep/picture/color.hpp"

namespace lockstep::picture {

template <class T>
T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A parallel projection.
struct Camera {
  /// It looks from the direction with these polar and azimuthal angles, in degrees. Throws Error if `up` is 0.
  Camera(double polar, double azimuth, const Vec3<double>& up);

  Vec3<double> right{};
  Vec3<double> upward{};
  Vec3<double> backward{};  ///< towards the viewer
  Vec3<double> centre{};
  double height = 1;  ///< of what the picture shows
};

struct Finish {
  int width = 512;
  int height = 512;
  bool is_smooth = true;  ///< edges are drawn finer than a pixel
  float gloss = 1;
  float occlusion = 0.6F;  ///< how much darker hollows are
  Color background;
};

/// A ball, or an open tube if its ends differ. Lengths are in samples: x to the right, y down and z to the viewer.
struct Shape {
  Vec3<float> from;
  Vec3<float> to;
  float radius;
  Color color;

  bool is_ball() const { return from == to; }
};

/// What a picture shows, ready to be drawn. It refers to nothing else, so another thread can draw it.
class Scene {
 public:
  Scene(const Camera& camera, const Finish& finish);

  void add_ball(const Vec3<double>& centre, double diameter, const Color& color);
  void add_tube(const Vec3<double>& from, const Vec3<double>& to, double diameter, const Color& color);

  /// A tube with round ends.
  void add_rod(const Vec3<double>& from, const Vec3<double>& to, double diameter, const Color& color);
  void reserve(std::size_t shapes) { shapes_.reserve(shapes); }

  const std::vector<Shape>& shapes() const { return shapes_; }
  const Finish& finish() const { return finish_; }

  /// Along each side of a pixel.
  int samples() const { return samples_; }
  int columns() const { return finish_.width * samples_; }
  int rows() const { return finish_.height * samples_; }

 private:
  Vec3<float> projected(const Vec3<double>& point) const;

  Camera camera_;
  Finish finish_;
  int samples_;
  double scale_;
  std::vector<Shape> shapes_;
};

}  // namespace lockstep::picture
