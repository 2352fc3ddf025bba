#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "lockstep/picture/scene.hpp"

namespace lockstep::picture {

/// The nearest shape at each sample of a scene. Shapes are taken from front to back, and one that is hidden in every
/// block of samples that it touches costs only that test. In a large system, that is nearly all of them.
class DepthMap {
 public:
  static constexpr float kEmpty = -std::numeric_limits<float>::infinity();

  explicit DepthMap(const Scene& scene);

  /// The z of the nearest surface, or kEmpty.
  float depth(int column, int row) const { return depths_[index(column, row)]; }
  std::uint32_t shape(int column, int row) const { return shapes_[index(column, row)]; }

 private:
  static constexpr int kBlock = 8;

  /// Of samples, with both ends.
  struct Span {
    int first;
    int last;
  };

  struct Block {
    float farthest = kEmpty;
    bool has_changed = false;
  };

  static Span span_of(float a, float b, float margin, int count);
  std::size_t index(int column, int row) const { return static_cast<std::size_t>(row) * columns_ + column; }
  float farthest_in(int block_column, int block_row);
  bool is_hidden(float front, Span columns, Span rows);
  void put(int column, int row, float depth, std::uint32_t shape);
  void add_ball(const Shape& ball, std::uint32_t number, Span columns, Span rows);
  void add_tube(const Shape& tube, std::uint32_t number, Span rows);

  int columns_;
  int rows_;
  int block_columns_;
  std::vector<float> depths_;
  std::vector<std::uint32_t> shapes_;
  std::vector<Block> blocks_;
};

}  // namespace lockstep::picture
