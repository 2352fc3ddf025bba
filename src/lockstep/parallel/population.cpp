#include "lockstep/parallel/population.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "lockstep/parallel/neighbourhood.hpp"

namespace lockstep::parallel {
namespace {

struct Ghost {
  Vec3<double> position;
  double charge;
  AtomId id;
  std::int32_t type;
  std::uint32_t number;
};

std::vector<int> owners_of(std::span<const Atom> atoms, const Layout& layout, int likely) {
  const Brick brick = layout.partition.brick(likely);
  std::vector<int> owners(atoms.size());
  std::ranges::transform(atoms, owners.begin(), [&](const Atom& atom) {
    const Place place = layout.place_of(atom.position);
    return brick.holds(place) ? likely : layout.partition.owner(place);
  });
  return owners;
}

}  // namespace

Population::Population(Ranks& ranks, Stock& stock, Problem constants)
    : problem(std::move(constants)), ranks_(ranks), stock_(stock), outgoing_(ranks.size()) {}

void Population::deal(const Founding& founding, const Layout& layout) {
  Neighbourhood near = fetch_neighbourhood(
      ranks_, stock_, founding, owners_of(stock_.part(founding.atoms).items<Atom>(), layout, ranks_.rank()), problem);
  atoms = std::move(near.atoms);
  numbers = std::move(near.numbers);
  has_links_ = has_links(problem);
  has_shunning_ = std::ranges::max(ranks_.gather_everywhere(problem.shunning.size())) > 0;
  excluded_ = problem.excluded;
  for (std::uint32_t& partner : excluded_.partner) partner = numbers[partner];

  const std::vector<int> owners = owners_of(atoms, layout, ranks_.rank());
  begin_arrivals();
  next_.atoms.reserve(near.owned);
  for (std::uint32_t index = 0; index < near.owned; ++index) {
    describe_links(index, owners);
    keep(index);
  }
  settle(layout);
}

void Population::migrate(const Words& order, const Layout& layout) {
  const int rank = ranks_.rank();
  const std::vector<int> owners = owners_of(std::span(atoms).first(has_links_ ? atoms.size() : owned), layout, rank);
  begin_arrivals();
  for (Bytes& bytes : outgoing_) bytes.clear();
  for (const std::uint32_t index : order) {
    describe_links(index, owners);
    owners[index] == rank ? keep(index) : pack(index, outgoing_[owners[index]]);
  }
  ranks_.exchange(outgoing_, incoming_);
  for (const Bytes& bytes : incoming_) unpack(bytes);
  settle(layout);
}

/// A rank sees every atom that its own are tied to, so it knows who will need them however long the links are.
void Population::describe_links(std::uint32_t index, const std::vector<int>& owners) {
  if (!has_links_) return;
  row_.clear();
  write_row(problem, excluded_, index, numbers, row_);
  needs_.clear();
  list_tied(problem, index, needs_);
  for (std::uint32_t& other : needs_) other = owners[other];
  std::erase(needs_, owners[index]);
}

void Population::keep(std::uint32_t index) {
  next_.atoms.push_back(atoms[index]);
  next_.numbers.push_back(numbers[index]);
  if (has_shunning_) next_.shunning.push_back(problem.shunning[index]);
  auto column = next_.columns.begin();
  for (const auto& [key, values] : columns) (column++)->push_back(values[index]);
  if (has_links_) note_links();
}

void Population::pack(std::uint32_t index, Bytes& bytes) const {
  Packer packer(bytes);
  packer(atoms[index], numbers[index]);
  if (has_shunning_) packer(problem.shunning[index]);
  for (const auto& [key, values] : columns) packer(values[index]);
  if (has_links_) packer(row_, needs_);
}

void Population::unpack(std::span<const std::byte> bytes) {
  for (Unpacker unpacker(bytes); !unpacker.is_empty();) {
    unpacker(next_.atoms.emplace_back(), next_.numbers.emplace_back());
    if (has_shunning_) unpacker(next_.shunning.emplace_back());
    for (std::vector<double>& column : next_.columns) unpacker(column.emplace_back());
    if (!has_links_) continue;
    unpacker(row_, needs_);
    note_links();
  }
}

void Population::note_links() {
  next_.rows.insert(next_.rows.end(), row_.begin(), row_.end());
  for (const std::uint32_t rank : needs_) next_.wanted.emplace_back(next_.atoms.size() - 1, rank);
}

void Population::begin_arrivals() {
  next_.atoms.clear();
  next_.numbers.clear();
  next_.shunning.clear();
  next_.columns.assign(columns.size(), {});
  next_.rows.clear();
  next_.wanted.clear();
}

void Population::settle(const Layout& layout) {
  std::swap(atoms, next_.atoms);
  std::swap(numbers, next_.numbers);
  std::swap(problem.shunning, next_.shunning);
  auto column = next_.columns.begin();
  for (auto& [key, values] : columns) values = std::move(*column++);
  owned = static_cast<std::uint32_t>(atoms.size());

  exchange_ghosts(choose_exports(layout));
  if (has_links_) read_rows(next_.rows, owned, numbers, problem, excluded_);
  problem.scale_charges(atoms);
}

std::vector<Words> Population::choose_exports(const Layout& layout) {
  const Brick own = layout.partition.brick(ranks_.rank());
  const Brick core = own.shrunk(layout.halo);
  std::vector<std::pair<int, Brick>> neighbours;
  for (int rank = 0; rank < ranks_.size() && layout.has_pairs; ++rank) {
    const Brick reached = layout.partition.brick(rank).grown(layout.halo);
    if (rank != ranks_.rank() && reached.meets(own)) neighbours.emplace_back(rank, reached);
  }
  std::vector<Words> exports(ranks_.size());
  Place least{~0U, ~0U, ~0U};
  Place largest{};
  auto wanted = next_.wanted.begin();
  for (std::uint32_t index = 0; index < owned; ++index) {
    const Place place = layout.place_of(atoms[index].position);
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], place[axis]);
      largest[axis] = std::max(largest[axis], place[axis]);
    }
    for (const auto& [rank, reached] : std::span(neighbours).first(core.holds(place) ? 0 : neighbours.size())) {
      if (reached.holds(place)) exports[rank].push_back(index);
    }
    for (; wanted != next_.wanted.end() && wanted->first == index; ++wanted) {
      Words& list = exports[wanted->second];
      if (list.empty() || list.back() != index) list.push_back(index);
    }
  }
  for (int axis = 0; axis < 3; ++axis) span_[axis] = owned > 0 ? largest[axis] - least[axis] : 0;
  return exports;
}

void Population::exchange_ghosts(const std::vector<Words>& exports) {
  halo.peers.clear();
  halo.exports.clear();
  const std::size_t bytes_per_ghost = sizeof(Ghost) + (has_shunning_ ? sizeof(Shunning) : 0);
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    outgoing_[rank].resize(exports[rank].size() * bytes_per_ghost);
    std::byte* next = outgoing_[rank].data();
    for (const std::uint32_t index : exports[rank]) {
      const Atom& atom = atoms[index];
      const Ghost ghost{atom.position, atom.charge, atom.id, atom.type, numbers[index]};
      std::memcpy(next, &ghost, sizeof ghost);
      if (has_shunning_) std::memcpy(next + sizeof ghost, &problem.shunning[index], sizeof(Shunning));
      next += bytes_per_ghost;
    }
    halo.exports.insert(halo.exports.end(), exports[rank].begin(), exports[rank].end());
  }
  ranks_.exchange(outgoing_, incoming_);
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    for (Unpacker unpacker(incoming_[rank]); !unpacker.is_empty();) {
      const auto ghost = unpacker.next<Ghost>();
      atoms.push_back(
          {.id = ghost.id, .type = ghost.type, .groups = 0, .position = ghost.position, .charge = ghost.charge});
      numbers.push_back(ghost.number);
      if (has_shunning_) unpacker(problem.shunning.emplace_back());
    }
    const HaloPlan::Peer peer{rank, exports[rank].size(), incoming_[rank].size() / bytes_per_ghost};
    if (peer.exports + peer.ghosts > 0) halo.peers.push_back(peer);
  }
}

void Population::begin_halo(CargoBuffers buffers) const {
  for (const HaloPlan::Peer& peer : halo.peers) {
    ranks_.begin().receive(peer.rank, {buffers.ghosts, peer.ghosts * buffers.bytes_per_atom});
    buffers.ghosts += peer.ghosts * buffers.bytes_per_atom;
  }
  for (const HaloPlan::Peer& peer : halo.peers) {
    ranks_.begin().send(peer.rank, {buffers.exports, peer.exports * buffers.bytes_per_atom});
    buffers.exports += peer.exports * buffers.bytes_per_atom;
  }
}

void Population::tell_ghosts(std::span<double> values) const {
  std::vector<double> exports;
  exports.reserve(halo.exports.size());
  for (const std::uint32_t index : halo.exports) exports.push_back(values[index]);
  begin_halo(
      {std::as_bytes(std::span(exports)).data(), std::as_writable_bytes(values.subspan(owned)).data(), sizeof(double)});
  ranks_.wait();
}

std::vector<double> Population::fetch(ShelfKey shelf, std::size_t width, std::size_t count) const {
  std::vector<double> values(width * count);
  const Stock::Part& part = stock_.part(shelf);
  if (part.count == 0) return values;
  stock_.ask(
      part.striping, std::span(numbers).first(count),
      [&](std::size_t place, Packer& packer) { packer.items(part.items<double>().subspan(width * place, width)); },
      [&](std::size_t index, Unpacker& unpacker) { unpacker.items(std::span(values).subspan(width * index, width)); });
  return values;
}

void Population::hand_in(std::span<const double> values, std::size_t width, ShelfKey shelf) const {
  stock_.deliver(
      shelf, std::span(numbers).first(owned),
      [&](std::size_t index, Packer& packer) { packer.items(values.subspan(width * index, width)); },
      [&](std::byte* item, Unpacker& unpacker) { unpacker.items(std::span(item, width * sizeof(double))); });
}

void Population::hand_in_atoms(ShelfKey shelf) const {
  stock_.deliver(
      shelf, std::span(numbers).first(owned),
      [&](std::size_t index, Packer& packer) { packer(AtomMotion::of(atoms[index])); },
      [](std::byte* item, Unpacker& unpacker) { unpacker.next<AtomMotion>().give_to(*reinterpret_cast<Atom*>(item)); });
}

}  // namespace lockstep::parallel
