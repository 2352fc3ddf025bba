#include "lockstep/parallel/population.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lockstep::parallel {
namespace {

struct Ghost {
  Vec3<double> position;
  double charge;
  AtomId id;
  std::int32_t type;
  std::uint32_t number;
};

/// What a run changes of an atom.
struct Motion {
  Vec3<double> position;
  Vec3<double> velocity;
  Vec3<double> force;
  Vec3<std::int32_t> image;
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

Population::Population(Ranks& ranks, Problem constants)
    : problem(std::move(constants)),
      ranks_(ranks),
      has_links_(has_links(problem)),
      has_charges_(!problem.charges.empty()),
      has_shunning_(!problem.shunning.empty()),
      excluded_(problem.excluded),
      outgoing_(ranks.size()) {}

void Population::deal(const Problem* whole, const Atoms* all, const Layout& layout) {
  begin_arrivals();
  Bytes bytes;
  if (!ranks_.leads()) {
    ranks_.receive(0, bytes);
    unpack(std::exchange(bytes, {}));
    return settle(layout);
  }
  Words all_numbers(all->size());
  std::iota(all_numbers.begin(), all_numbers.end(), 0);
  const Source source{*whole, whole->excluded, *all, all_numbers};
  const std::vector<int> owners = owners_of(*all, layout, 0);
  std::vector<Words> shares(ranks_.size());
  for (const std::uint32_t index : all_numbers) shares[owners[index]].push_back(index);
  for (int rank = ranks_.size() - 1; rank >= 0; --rank) {
    bytes.clear();
    for (const std::uint32_t index : shares[rank]) {
      describe_links(source, index, owners);
      rank == 0 ? keep(source, index) : pack(source, index, bytes);
    }
    if (rank != 0) ranks_.send(rank, bytes);
  }
  settle(layout);
}

void Population::migrate(const Words& order, const Layout& layout) {
  const int rank = ranks_.rank();
  const Source source{problem, excluded_, atoms, numbers};
  const std::vector<int> owners = owners_of(std::span(atoms).first(has_links_ ? atoms.size() : owned), layout, rank);
  begin_arrivals();
  for (Bytes& bytes : outgoing_) bytes.clear();
  for (const std::uint32_t index : order) {
    describe_links(source, index, owners);
    owners[index] == rank ? keep(source, index) : pack(source, index, outgoing_[owners[index]]);
  }
  ranks_.exchange(outgoing_, incoming_);
  for (const Bytes& bytes : incoming_) unpack(bytes);
  settle(layout);
}

/// A rank sees every atom that its own are tied to, so it knows who will need them however long the links are.
void Population::describe_links(const Source& source, std::uint32_t index, const std::vector<int>& owners) {
  if (!has_links_) return;
  row_.clear();
  write_row(source.problem, source.excluded, index, source.numbers, row_);
  needs_.clear();
  list_tied(source.problem, index, needs_);
  for (std::uint32_t& other : needs_) other = owners[other];
  std::erase(needs_, owners[index]);
}

void Population::keep(const Source& source, std::uint32_t index) {
  next_.atoms.push_back(source.atoms[index]);
  next_.numbers.push_back(source.numbers[index]);
  if (has_shunning_) next_.shunning.push_back(source.problem.shunning[index]);
  auto column = next_.columns.begin();
  for (const auto& [key, values] : columns) (column++)->push_back(values[index]);
  if (has_links_) note_links();
}

void Population::pack(const Source& source, std::uint32_t index, Bytes& bytes) const {
  Packer packer(bytes);
  packer(source.atoms[index], source.numbers[index]);
  if (has_shunning_) packer(source.problem.shunning[index]);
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
  problem.atom_count = atoms.size();
  problem.charges.resize(has_charges_ ? atoms.size() : 0);
  for (std::size_t index = 0; index < problem.charges.size(); ++index)
    problem.charges[index] = atoms[index].charge * problem.charge_scale;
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

std::vector<double> Population::fetch(const double* whole, std::size_t width, std::size_t count) const {
  std::vector<double> values(width * count);
  Bytes request;
  Packer(request).items(std::span(numbers).first(count));
  if (!ranks_.leads()) ranks_.begin().receive(0, std::as_writable_bytes(std::span(values)));
  ranks_.collect(request, [&](int rank, std::span<const std::byte> bytes) {
    std::vector<double> found;
    for (Unpacker unpacker(bytes); !unpacker.is_empty();) {
      const double* const first = whole + width * unpacker.next<std::uint32_t>();
      found.insert(found.end(), first, first + width);
    }
    if (rank == 0) return values.swap(found);
    ranks_.begin().send(rank, std::as_bytes(std::span(found)));
    ranks_.wait();
  });
  return values;
}

void Population::hand_in(std::span<const double> values, std::size_t width, double* whole) const {
  Bytes own;
  Packer packer(own);
  for (std::uint32_t index = 0; index < owned; ++index) {
    packer(numbers[index]);
    packer.items(values.subspan(width * index, width));
  }
  ranks_.collect(own, [&](int /*rank*/, std::span<const std::byte> bytes) {
    for (Unpacker unpacker(bytes); !unpacker.is_empty();)
      unpacker.items(std::span(whole + width * unpacker.next<std::uint32_t>(), width));
  });
}

void Population::hand_in_atoms(Atoms* all) const {
  Bytes own(owned * sizeof(Motion));
  for (std::uint32_t index = 0; index < owned; ++index) {
    const Atom& atom = atoms[index];
    const Motion motion{atom.position, atom.velocity, atom.force, atom.image, numbers[index]};
    std::memcpy(own.data() + index * sizeof motion, &motion, sizeof motion);
  }
  ranks_.collect(own, [&](int /*rank*/, std::span<const std::byte> bytes) {
    for (Unpacker unpacker(bytes); !unpacker.is_empty();) {
      const auto motion = unpacker.next<Motion>();
      Atom& atom = (*all)[motion.number];
      atom.position = motion.position;
      atom.velocity = motion.velocity;
      atom.force = motion.force;
      atom.image = motion.image;
    }
  });
}

}  // namespace lockstep::parallel
