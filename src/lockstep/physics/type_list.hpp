#pragma once

#include <type_traits>

#include "lockstep/numerics/inline.hpp"

namespace lockstep {

template <class T>
struct Tag {
  using Type = T;
};

/// A registry that works in device code: a member's index stands for it at run time.
template <class... Members>
struct TypeList {
  /// Calls `visitor` with the Tag of the member at `index`.
  template <class Visitor>
  static LOCKSTEP_INLINE void visit(int index, Visitor&& visitor) {
    int at = 0;
    static_cast<void>(((index == at++ && (visitor(Tag<Members>{}), true)) || ...));
  }

  /// The same for visitors that run on the host alone.
  template <class Visitor>
  static void visit_on_host(int index, Visitor&& visitor) {
    int at = 0;
    static_cast<void>(((index == at++ && (visitor(Tag<Members>{}), true)) || ...));
  }

  template <class Member>
  static constexpr int index_of() {
    static_assert((std::is_same_v<Member, Members> || ...), "not registered");
    int index = 0;
    static_cast<void>(((std::is_same_v<Member, Members> || (++index, false)) || ...));
    return index;
  }
};

}  // namespace lockstep
