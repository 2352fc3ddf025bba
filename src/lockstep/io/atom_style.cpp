#include "lockstep/io/atom_style.hpp"

#include <fmt/core.h>

#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

[[noreturn]] void refuse(std::string_view what, AtomStyle style, AtomStyle better) {
  throw Error(fmt::format("{} are not supported by atom_style {}; put `atom_style {}` before the box is made", what,
                          name_of(style), name_of(better)));
}

}  // namespace

void require_molecules(AtomStyle style) {
  if (has_molecules(style)) return;
  refuse("bonds and molecules", style, has_charges(style) ? AtomStyle::full : AtomStyle::bond);
}

void require_angles(AtomStyle style) {
  if (!has_angles(style)) refuse("angles", style, has_charges(style) ? AtomStyle::full : AtomStyle::angle);
}

void require_links(AtomStyle style, LinkKind kind) {
  if (has_links(style, kind)) return;
  if (kind == LinkKind::bond) require_molecules(style);
  if (kind == LinkKind::angle) require_angles(style);
  refuse(fmt::format("{}s", name_of(kind)), style, has_charges(style) ? AtomStyle::full : AtomStyle::molecular);
}

void require_spheres(AtomStyle style) {
  if (style != AtomStyle::sphere) refuse("masses and sizes of single atoms", style, AtomStyle::sphere);
}

void require_charges(AtomStyle style) {
  if (!has_charges(style)) refuse("charges", style, has_molecules(style) ? AtomStyle::full : AtomStyle::charge);
}

}  // namespace lockstep::io
