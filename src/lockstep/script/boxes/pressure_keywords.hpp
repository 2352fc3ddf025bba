#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "lockstep/script/fixes/engine_fix.hpp"

namespace lockstep::script {

/// The keywords that say what pressure a fix wants, and how it may change the box.
class PressureKeywords {
 public:
  /// A target is `P` in a minimisation, and `START STOP DAMP` in a run.
  explicit PressureKeywords(bool is_for_run) : is_for_run_(is_for_run) {}

  /// Its own and these.
  static Names names_with(const Names& more);

  /// Reads the values of one of its own. Returns false for any other.
  bool parse(std::string_view keyword, Arguments& arguments);

  bool has_targets() const;

  /// Throws Error if they contradict each other.
  PressureControl control(const Box& box) const;

 private:
  PressureControl::Target parse_target(Arguments& arguments) const;

  bool is_for_run_;
  PressureControl control_;
  std::array<bool, 6> is_implied_{};  // by a keyword for all axes, which means only those that the box has
  std::array<std::optional<bool>, 3> scales_tilt_;
};

/// The lengths and then the tilts, by Tilt.
inline const Names kBoxComponents{"x", "y", "z", "xy", "xz", "yz"};

std::vector<FixSyntax> deform_fix_styles();

}  // namespace lockstep::script
