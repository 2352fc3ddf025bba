#include "lockstep/picture/depth_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lockstep::picture {
namespace {

float front_of(const Shape& shape) { return std::max(shape.from[2], shape.to[2]) + shape.radius; }

/// Only roughly, by a counting sort.
std::vector<std::uint32_t> from_front_to_back(const std::vector<Shape>& shapes) {
  constexpr std::size_t kLayers = 1024;
  if (shapes.empty()) return {};
  const auto [last, first] = std::ranges::minmax(shapes, {}, front_of);
  const float nearest = front_of(first);
  const float thickness = (nearest - front_of(last) + 1) / (kLayers - 1);
  const auto layer = [&](const Shape& shape) {
    return static_cast<std::size_t>((nearest - front_of(shape)) / thickness);
  };
  std::vector<std::uint32_t> starts(kLayers + 1);
  for (const Shape& shape : shapes) ++starts[layer(shape) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> order(shapes.size());
  for (std::uint32_t number = 0; number < shapes.size(); ++number) order[starts[layer(shapes[number])]++] = number;
  return order;
}

}  // namespace

DepthMap::DepthMap(const Scene& scene)
    : columns_(scene.columns()),
      rows_(scene.rows()),
      block_columns_((columns_ + kBlock - 1) / kBlock),
      depths_(index(0, rows_), kEmpty),
      shapes_(depths_.size()),
      blocks_(static_cast<std::size_t>(block_columns_) * ((rows_ + kBlock - 1) / kBlock)) {
  for (const std::uint32_t number : from_front_to_back(scene.shapes())) {
    const Shape& shape = scene.shapes()[number];
    const Span columns = span_of(shape.from[0], shape.to[0], shape.radius, columns_);
    const Span rows = span_of(shape.from[1], shape.to[1], shape.radius, rows_);
    if (columns.first > columns.last || rows.first > rows.last || is_hidden(front_of(shape), columns, rows)) continue;
    shape.is_ball() ? add_ball(shape, number, columns, rows) : add_tube(shape, number, rows);
  }
}

DepthMap::Span DepthMap::span_of(float a, float b, float margin, int count) {
  return {std::max(0, static_cast<int>(std::min(a, b) - margin)),
          std::min(count - 1, static_cast<int>(std::max(a, b) + margin))};
}

float DepthMap::farthest_in(int block_column, int block_row) {
  Block& block = blocks_[block_row * block_columns_ + block_column];
  if (!std::exchange(block.has_changed, false)) return block.farthest;
  float farthest = -kEmpty;
  for (int row = block_row * kBlock; row < std::min(rows_, (block_row + 1) * kBlock); ++row) {
    for (int column = block_column * kBlock; column < std::min(columns_, (block_column + 1) * kBlock); ++column)
      farthest = std::min(farthest, depth(column, row));
  }
  return block.farthest = farthest;
}

bool DepthMap::is_hidden(float front, Span columns, Span rows) {
  for (int row = rows.first / kBlock; row <= rows.last / kBlock; ++row) {
    for (int column = columns.first / kBlock; column <= columns.last / kBlock; ++column) {
      if (farthest_in(column, row) < front) return false;
    }
  }
  return true;
}

void DepthMap::put(int column, int row, float depth, std::uint32_t shape) {
  const std::size_t sample = index(column, row);
  if (depth <= depths_[sample]) return;
  depths_[sample] = depth;
  shapes_[sample] = shape;
  blocks_[row / kBlock * block_columns_ + column / kBlock].has_changed = true;
}

void DepthMap::add_ball(const Shape& ball, std::uint32_t number, Span columns, Span rows) {
  for (int row = rows.first; row <= rows.last; ++row) {
    const float y = static_cast<float>(row) + 0.5F - ball.from[1];
    for (int column = columns.first; column <= columns.last; ++column) {
      const float x = static_cast<float>(column) + 0.5F - ball.from[0];
      const float rise_squared = ball.radius * ball.radius - y * y - x * x;
      if (rise_squared > 0) put(column, row, ball.from[2] + std::sqrt(rise_squared), number);
    }
  }
}

void DepthMap::add_tube(const Shape& tube, std::uint32_t number, Span rows) {
  const Vec3<float> axis{tube.to[0] - tube.from[0], tube.to[1] - tube.from[1], tube.to[2] - tube.from[2]};
  const float seen_length = std::sqrt(axis[0] * axis[0] + axis[1] * axis[1]);
  const float length = std::sqrt(dot(axis, axis));
  if (seen_length <= 1e-4F * length) return;
  const float slope = axis[2] / seen_length;
  const float stretch = length / seen_length;
  const float along_x = axis[0] / seen_length;
  const float along_y = axis[1] / seen_length;
  for (int row = rows.first; row <= rows.last; ++row) {
    const float y = static_cast<float>(row) + 0.5F - tube.from[1];
    // Only the part of the axis that is within a radius of this row can reach it.
    const auto x_at = [&](float height, float if_level) {
      return tube.from[0] + axis[0] * (axis[1] == 0 ? if_level : std::clamp(height / axis[1], 0.0F, 1.0F));
    };
    const Span columns = span_of(x_at(y - tube.radius, 0), x_at(y + tube.radius, 1), tube.radius, columns_);
    for (int column = columns.first; column <= columns.last; ++column) {
      const float x = static_cast<float>(column) + 0.5F - tube.from[0];
      const float across = x * along_y - y * along_x;
      const float rise_squared = tube.radius * tube.radius - across * across;
      if (rise_squared <= 0) continue;
      const float z = (x * along_x + y * along_y) * slope + std::sqrt(rise_squared) * stretch;
      const float along = dot<float>({x, y, z}, axis) / length;
      // The margin closes the seam between the halves of a bond.
      if (along >= -0.01F && along <= length + 0.01F) put(column, row, tube.from[2] + z, number);
    }
  }
}

}  // namespace lockstep::picture
