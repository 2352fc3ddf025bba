#include "lockstep/backend/bond_probe.hpp"

#include <vector>

#include "lockstep/backend/link_problem.hpp"
#include "lockstep/backend/wide_links.hpp"

namespace lockstep {

struct BondProbe::Tables {
  std::vector<std::shared_ptr<void>> storage;
  LinkTables<double> links{};
};

BondProbe::BondProbe(const System& system) {
  const auto tables = std::make_shared<Tables>();
  auto keep = [&]<class T>(const std::vector<T>& values) -> const T* {
    const auto copy = std::make_shared<std::vector<T>>(values);
    tables->storage.push_back(copy);
    return copy->data();
  };
  tables->links.bonds =
      tabulate_links(LinkKind::bond, system, system.force_field.bond, {}, Precision::float64).table<double>(keep);
  tables->links.bond_parts = tabulate_parts(LinkKind::bond, system, {}, Precision::float64).tables<double>(keep);
  tables_ = tables;
}

Interaction<double> BondProbe::at(int type, double length) const {
  const WideTerms terms = wide::bond_terms<double>(tables_->links, type - 1, {length, 0, 0});
  return {length > 0 ? terms.force[0] / length : 0, terms.energy};
}

}  // namespace lockstep
