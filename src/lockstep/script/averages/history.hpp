#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "lockstep/script/producer.hpp"

namespace lockstep::script {

/// Adds the values to the sums. Empty sums count as zeros.
void add_to(Columns& sums, const Columns& values);
void divide(Columns& values, double divisor);

/// Whether saved columns have the shape that their fix gives them.
using ShapeTest = std::function<bool(const Columns&)>;

/// For that many columns of one length, which must be `rows` if that is given.
ShapeTest table_of(std::size_t columns, std::optional<std::size_t> rows = {});

/// Columns that are empty or have that shape.
void archive_columns(Archive& archive, std::string_view name, Columns& columns, const ShapeTest& fits);

/// The total of a fix's latest results, as its keyword `ave` asks.
class History {
 public:
  using Merge = void (*)(Columns& total, const Columns& other);

  /// A length of 0 stands for all results.
  explicit History(std::size_t length, Merge merge = add_to) : length_(length), merge_(merge) {}

  /// The values of `ave`, as a length.
  static std::size_t parse(Arguments& arguments);

  /// Whether a result is combined with others, which must then have its shape.
  bool combines() const { return length_ != 1; }

  /// Takes a result, and gives the new total.
  Columns add(const Columns& result);

  /// Of the results in the total.
  double count() const { return static_cast<double>(count_); }

  /// As the field `history`.
  void archive_in(Archive& archive, const ShapeTest& fits);

 private:
  std::size_t length_;
  Merge merge_;

  // A window is kept in two parts, so that a result leaves it without a subtraction, which would keep its rounding.
  std::size_t count_ = 0;
  std::vector<Columns> newer_;
  Columns newer_total_;
  std::vector<Columns> older_totals_;  ///< each of the one before and of the next older result
};

}  // namespace lockstep::script
