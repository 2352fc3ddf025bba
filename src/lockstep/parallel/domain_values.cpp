// The part of Domain that reads and writes values of the atoms between runs.

#include <algorithm>
#include <cmath>
#include <utility>

#include "lockstep/backend/host_shares.hpp"
#include "lockstep/backend/pairs/pair_memory.hpp"
#include "lockstep/parallel/domain.hpp"

namespace lockstep::parallel {

void Domain::store(ShelfKey atoms) {
  backend_->local().store(population_.atoms);
  population_.hand_in_atoms(atoms);
}

std::vector<double> Domain::pair_memory(ShelfKey velocities) {
  std::vector<double> memory = backend_->local().pair_memory();
  const std::size_t of_baths = kNumbersPerBath * population_.problem.baths.size();
  population_.hand_in(std::span(memory).subspan(of_baths), 3, velocities);
  memory.resize(of_baths);
  return memory;
}

void Domain::recall_pairs(const std::vector<double>& baths, ShelfKey velocities) {
  std::vector<double> memory = population_.fetch(velocities, 3, population_.atoms.size());
  memory.insert(memory.begin(), baths.begin(), baths.end());
  backend_->local().recall_pairs(memory);
}

Spans Domain::spans(AtomVector vector) {
  Spans all;
  for (const Spans& one : ranks_.gather_everywhere(backend_->local().spans(vector))) all.merge(one);
  return all;
}

void Domain::regroup(ShelfKey groups) {
  const std::vector<double> own = population_.fetch(groups, 1, population_.owned);
  std::vector<GroupMask> masks(population_.atoms.size());
  for (std::size_t index = 0; index < own.size(); ++index)
    population_.atoms[index].groups = masks[index] = static_cast<GroupMask>(own[index]);
  backend_->local().regroup(masks);
}

void Domain::add_column(ColumnKey key, ShelfKey values) {
  keep_column(key, population_.fetch(values, 1, population_.owned));
}

void Domain::keep_column(ColumnKey key, std::vector<double> values) {
  population_.columns[key] = {};  // it has the values only during a migration
  values.resize(population_.atoms.size() + kColumnSlack);
  columns_[key] = backend_->local().keep(std::as_bytes(std::span(values)));
}

std::vector<double> Domain::own_values(ColumnKey key) {
  std::vector<double> values(population_.owned);
  columns_.at(key)->read(std::as_writable_bytes(std::span(values)));
  return values;
}

void Domain::read_column(ColumnKey key, ShelfKey values) { population_.hand_in(own_values(key), 1, values); }

void Domain::remove_column(ColumnKey key) {
  columns_.erase(key);
  population_.columns.erase(key);
}

BinSums Domain::sum_by_bin(ColumnKey bins, std::size_t count, const std::vector<ColumnKey>& terms) {
  const std::vector<double> bin_of = own_values(bins);
  std::vector<reduce::Accumulator> sums(terms.size() * count);
  for (std::size_t term = 0; term < terms.size(); ++term) {
    const std::vector<double> values = own_values(terms[term]);
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (const std::size_t slot = slot_of_bin(bin_of[index], count)) sums[term * count + slot - 1].add(values[index]);
    }
  }
  ranks_.begin().merge(sums);
  ranks_.wait();
  BinSums rounded(terms.size());
  for (std::size_t at = 0; at < sums.size(); ++at) rounded[at / count].push_back(sums[at].round() + 0.0);
  return rounded;
}

bool Domain::shares(const ShareRequest& request, const std::vector<ColumnKey>& parts, const Box& box,
                    Vec3<int> images) {
  if (!territory_.covers_pairs(backend_->drift())) return false;
  backend_->local().store(population_.atoms);
  const Atoms& atoms = population_.atoms;
  const std::vector<double> memory = backend_->local().pair_memory();
  population_.problem.images = images;
  // The grid is that of the whole box, so it has more cells than a domain needs.
  constexpr std::size_t kMostCellsPerAtom = 16;
  ShareRequest own = request;
  own.grid = PairGrid::make(box, std::min(all_atoms_, kMostCellsPerAtom * atoms.size()),
                            std::sqrt(request.grid.cutoff_squared));
  const std::vector<AtomShare> shares = share_on_host(
      {box, atoms, memory, population_.owned, [&](std::span<double> values) { population_.tell_ghosts(values); }},
      population_.problem, own, placement_.threads());
  for (int part = 0; part < AtomShare::kParts; ++part) {
    std::vector<double> values(shares.size());
    for (std::size_t index = 0; index < shares.size(); ++index)
      values[index] = request.columns.unit * shares[index].part[part];
    keep_column(parts[part], std::move(values));
  }
  return true;
}

Extremes Domain::extremes(ColumnKey flags, ColumnKey values) {
  const std::vector<double> is_chosen = own_values(flags);
  const std::vector<double> numbers = own_values(values);
  Extremes own;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    if (is_chosen[index] != 0) own.add(numbers[index], population_.numbers[index]);
  }
  Extremes all;
  for (const Extremes& one : ranks_.gather_everywhere(own)) all.merge(one);
  return all;
}

}  // namespace lockstep::parallel
