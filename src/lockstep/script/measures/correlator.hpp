#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep::script {

class Archive;

/// Two of a sample's values, from 0.
struct ValuePair {
  std::size_t earlier;
  std::size_t later;
};

/// For the keyword `type`, in the order of the columns.
std::vector<ValuePair> value_pairs(std::string_view type, std::size_t values);

/// Sums the products of each sample with those up to `length` - 1 before it.
class Correlator {
 public:
  Correlator(std::vector<ValuePair> pairs, std::size_t values, std::size_t length);

  /// Lags below `first_lag` are left out.
  void add(std::span<const double> sample, std::size_t first_lag = 0);

  void forget_samples() { taken_ = 0; }
  void forget_sums();

  double count(std::size_t lag) const { return counts_[lag]; }

  /// 0 without a product.
  double mean(std::size_t lag, std::size_t pair) const;

  void visit_state(const std::function<void(std::span<double>)>& visit);
  void archive(Archive& archive);

 private:
  std::vector<ValuePair> pairs_;
  double taken_ = 0;
  std::vector<double> samples_;  ///< a ring, by sample and then by value
  std::vector<double> sums_;     ///< by lag and then by pair
  std::vector<double> counts_;
};

/// The multiple-tau correlator of Ramirez, Sukumaran, Vorselaars and Likhtman, J. Chem. Phys. 133, 154103 (2010). Each
/// level takes the means of `block` samples of the one before.
class MultipleTau {
 public:
  struct Shape {
    std::size_t levels = 20;
    std::size_t length = 16;
    std::size_t block = 2;
  };

  struct Point {
    double lag;  ///< in samples
    const Correlator* level;
    std::size_t index;
  };

  MultipleTau(const std::vector<ValuePair>& pairs, std::size_t values, const Shape& shape);

  void add(std::vector<double> sample);
  void forget_samples();

  /// In ascending order, also those that have no product yet.
  std::vector<Point> points() const;

  void visit_state(const std::function<void(std::span<double>)>& visit);
  void archive(Archive& archive);

 private:
  struct Level {
    Correlator correlator;
    std::vector<double> block_sum;
    double in_block = 0;
  };

  /// The shorter lags are those of the level before.
  std::size_t first_lag(std::size_t level) const { return level == 0 ? 0 : shape_.length / shape_.block; }

  Shape shape_;
  std::vector<Level> levels_;
};

}  // namespace lockstep::script
