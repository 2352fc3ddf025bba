#pragma once

#include <array>
#include <cstdint>

#include "lockstep/backend/backend.hpp"
#include "lockstep/model/id_index.hpp"
#include "lockstep/parallel/placement.hpp"
#include "lockstep/parallel/stock.hpp"

namespace lockstep::parallel {

/// What all domains of a system begin with.
struct Founding {
  Bytes constants;
  Bytes link_rules;
  ListSettings lists{};
  DeviceWishes wishes{};
  ShelfKey atoms = 0;
  std::array<ShelfKey, 8> links{};  ///< in the order of for_each_link_list
  IdIndex ids;                      ///< empty if there are no links

  template <class Parcel>
  friend void transfer(Parcel& parcel, Founding& founding) {
    parcel(founding.constants, founding.link_rules, founding.lists, founding.wishes, founding.atoms, founding.links,
           founding.ids.runs, founding.ids.count);
  }
};

}  // namespace lockstep::parallel
