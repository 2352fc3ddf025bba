#include "lockstep/python/watch.hpp"

#include <algorithm>
#include <utility>

#include "lockstep/script/run_progress.hpp"
#include "lockstep/script/thermo.hpp"

namespace lockstep::python {

void Watch::begin(std::vector<std::int64_t> intervals, Pause pause) {
  intervals_ = std::move(intervals);
  pause_ = std::move(pause);
  last_pause_ = std::chrono::steady_clock::now();
  stops_ = false;
}

std::exception_ptr Watch::end() {
  pause_ = {};
  return std::exchange(thrown_, {});
}

std::int64_t Watch::next_step(std::int64_t step) const {
  std::int64_t next = script::kNever;
  for (const std::int64_t every : intervals_) next = std::min(next, script::next_multiple(step, every));
  return next;
}

void Watch::see_step(std::int64_t step) {
  const auto is_due = [&](std::int64_t every) { return step % every == 0; };
  if (!progress_.is_minimizing && std::ranges::any_of(intervals_, is_due)) pause(step);
}

bool Watch::asks_to_stop() {
  // Each pause waits for the GIL, which another thread may hold for some milliseconds.
  if (std::chrono::steady_clock::now() - last_pause_ > std::chrono::milliseconds(50)) pause(std::nullopt);
  return stops_;
}

/// An exception waits until the run has ended in order, with its files complete.
void Watch::pause(std::optional<std::int64_t> step) {
  if (stops_ || !pause_) return;
  try {
    stops_ = pause_(step);
  } catch (const std::exception&) {
    thrown_ = std::current_exception();
    stops_ = true;
  }
  last_pause_ = std::chrono::steady_clock::now();
}

void Watch::see_columns(std::span<const script::ThermoColumn> columns) {
  if (!keeps_rows_) return;
  ThermoBlock block;
  for (const script::ThermoColumn& column : columns) {
    block.names.push_back(column.own_heading.empty() ? column.word : column.own_heading);
    block.holds_integers.push_back(column.holds_integers ? 1 : 0);
  }
  if (blocks_.empty() || blocks_.back().names != block.names) {
    blocks_.push_back(std::move(block));
    last_row_.clear();
  }
  row_.clear();
  is_first_row_ = true;
}

void Watch::see_value(double value) {
  if (!keeps_rows_) return;
  ThermoBlock& block = blocks_.back();
  row_.push_back(value);
  if (row_.size() < block.names.size()) return;
  const bool repeats_last_run = std::exchange(is_first_row_, false) && row_ == last_row_;
  if (!repeats_last_run) block.values.insert(block.values.end(), row_.begin(), row_.end());
  last_row_ = std::exchange(row_, {});
}

std::vector<ThermoBlock> Watch::take_rows() {
  std::vector<ThermoBlock> taken = std::exchange(blocks_, {});
  if (!taken.empty()) blocks_.push_back({taken.back().names, taken.back().holds_integers, {}});
  std::erase_if(taken, [](const ThermoBlock& block) { return block.values.empty(); });
  return taken;
}

}  // namespace lockstep::python
