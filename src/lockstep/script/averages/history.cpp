#include "lockstep/script/averages/history.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "lockstep/script/checkpoint/archive.hpp"

namespace lockstep::script {

void add_to(Columns& sums, const Columns& values) {
  if (sums.empty()) {
    sums = values;
    return;
  }
  for (std::size_t column = 0; column < sums.size(); ++column) {
    if (sums[column].size() != values[column].size())
      throw Error("the number of rows changed during an average; for chunks, add `nchunk once` to their compute");
    std::ranges::transform(sums[column], values[column], sums[column].begin(), std::plus{});
  }
}

void divide(Columns& values, double divisor) {
  for (std::vector<double>& column : values) {
    for (double& value : column) value /= divisor;
  }
}

ShapeTest table_of(std::size_t columns, std::optional<std::size_t> rows) {
  return [=](const Columns& table) {
    const auto has_rows = [&](const std::vector<double>& one) { return one.size() == rows.value_or(table[0].size()); };
    return table.size() == columns && std::ranges::all_of(table, has_rows);
  };
}

void archive_columns(Archive& archive, std::string_view name, Columns& columns, const ShapeTest& fits) {
  archive(name, columns).require(columns.empty() || fits(columns), name);
}

std::size_t History::parse(Arguments& arguments) {
  const std::string_view kind = arguments.one_of("kind of average", {"one", "running", "window"});
  return kind == "window" ? arguments.count("the length of the window") : kind == "one" ? 1 : 0;
}

Columns History::add(const Columns& result) {
  if (length_ > 0 && count_ == length_) {
    if (older_totals_.empty()) {
      for (Columns total; !newer_.empty(); newer_.pop_back()) {
        merge_(total, newer_.back());
        older_totals_.push_back(total);
      }
      newer_total_.clear();
    }
    older_totals_.pop_back();
    --count_;
  }
  merge_(newer_total_, result);
  if (length_ > 0) newer_.push_back(result);
  ++count_;
  Columns total = newer_total_;
  if (!older_totals_.empty()) merge_(total, older_totals_.back());
  return total;
}

void History::archive_in(Archive& archive, const ShapeTest& fits) {
  archive.record("history", [&](Archive& own) {
    own("count", count_)("newer", newer_)("older_totals", older_totals_);
    archive_columns(own, "newer_total", newer_total_, fits);
    own.require(std::ranges::all_of(newer_, fits), "newer");
    own.require(std::ranges::all_of(older_totals_, fits), "older_totals");
    own.require(length_ == 0 || (count_ <= length_ && count_ == newer_.size() + older_totals_.size()), "count");
  });
}

}  // namespace lockstep::script
