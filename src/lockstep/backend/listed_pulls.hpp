#pragma once

// The arithmetic of a ListedPull, which every back end shares. `fetch(field)` reads its column of the table.

#include "lockstep/backend/force_tables.hpp"
#include "lockstep/physics/link_styles.hpp"
#include "lockstep/physics/pull.hpp"

namespace lockstep {

template <class T, class Fetch>
LOCKSTEP_INLINE Bending<T> bend(int style, const Fetch& fetch, const Corner<T>& corner) {
  Bending<T> bending{};
  AngleStyles::visit(style, [&](auto tag) LOCKSTEP_LAMBDA {
    bending = load_potential<typename decltype(tag)::Type, T>(fetch)(corner.cosine(), corner.gap());
  });
  return bending;
}

/// The pull on the atom at `here`, evaluated in T.
template <class T, class Real>
LOCKSTEP_INLINE Pull<T> evaluate_pull(const ForceTables<Real>& tables, const ListedPull& listed,
                                      const Vec3<double>& here, const Vec3<double>& partner,
                                      const Vec3<double>& third) {
  const auto column = static_cast<int>(listed.column);
  const Vec3<T> separation = converted<T>(tables.space.bond_separation(here, partner));
  // At the vertex both arms are turned round, which gives the opposite of the force on the end.
  const bool is_end = listed.kind == ListedPull::kAtEnd;
  const Vec3<T> other_arm = converted<T>(tables.space.bond_separation(is_end ? third : here, is_end ? partner : third));
  const Corner<T> corner(separation, other_arm);
  return corner.pull(0, bend(tables.angles.style, tables.angles.template column<T>(column), corner));
}

}  // namespace lockstep
