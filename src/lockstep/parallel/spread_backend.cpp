#include "lockstep/parallel/spread_backend.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>
#include <utility>

#include "lockstep/backend/cpu/pages.hpp"
#include "lockstep/backend/host_passes.hpp"
#include "lockstep/backend/host_sampler.hpp"
#include "lockstep/backend/pairs/pair_memory.hpp"
#include "lockstep/model/links.hpp"

namespace lockstep::parallel {
namespace {

/// Callers know a column by an address on the leader, while its values are with the atoms.
class SpreadColumns {
 public:
  SpreadColumns(Command& command, Depot& depot, std::size_t atoms) : command_(command), depot_(depot), atoms_(atoms) {}

  static ColumnKey key_of(const void* address) { return std::bit_cast<ColumnKey>(address); }

  /// Unless it is there already. Without values it has zeros.
  void spread(const void* address, LongList<double> values = {}) {
    if (!spread_.insert(key_of(address)).second) return;
    values.stow(&depot_);
    if (!values.empty()) values.resize(atoms_);
    command_.call<&Domain::add_column>(key_of(address), RankDepot::key_of(values.shelf()));
  }

  /// The domains have made it.
  void adopt(ColumnKey key) { spread_.insert(key); }

  LongList<double> values(const void* address) {
    auto values = LongList<double>::in(&depot_);
    values.resize(atoms_);
    command_.call<&Domain::read_column>(key_of(address), RankDepot::key_of(values.shelf_to_change()));
    return values;
  }

  /// Brings the values to that address.
  void fetch(const double* address) {
    if (spread_.contains(key_of(address))) std::ranges::copy(values(address).each(), const_cast<double*>(address));
  }

  /// Of all that begin in these bytes.
  void forget(const void* first, std::size_t bytes) {
    for (auto key = spread_.lower_bound(key_of(first)); key != spread_.end() && *key < key_of(first) + bytes;) {
      const ColumnKey gone = *key;
      key = spread_.erase(key);
      command_.call<&Domain::remove_column>(gone);
    }
  }

  std::size_t atoms() const { return atoms_; }

 private:
  Command& command_;
  Depot& depot_;
  const std::size_t atoms_;
  std::set<ColumnKey> spread_;
};

class SpreadColumn final : public Storage {
 public:
  SpreadColumn(SpreadColumns& columns, LongList<double> values) : columns_(columns) {
    columns_.spread(&mark_, std::move(values));
  }

  ~SpreadColumn() override {
    try {
      columns_.forget(&mark_, 1);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next order throws it again
    }
  }

  std::byte* address() override { return &mark_; }

  void read(std::span<std::byte> to) override {
    const LongList<double> values = columns_.values(&mark_);
    values.shelf().read({0, to.size() / sizeof(double)}, 0, sizeof(double), to.data());
  }

 private:
  SpreadColumns& columns_;
  std::byte mark_{};
};

/// Its room takes no memory, unless columns must be brought to the leader.
class SpreadSampler final : public Sampler {
 public:
  SpreadSampler(Command& command, SpreadColumns& columns, const Problem& problem, const Box& box)
      : command_(command), columns_(columns), problem_(problem), box_(box) {}

  double* room(std::size_t values) override {
    columns_.forget(room_.as<void>(), room_.bytes());
    if (room_.bytes() < values * sizeof(double)) room_ = cpu::Pages(values * sizeof(double));
    return room_.as<double>();
  }

  BinSums sum_by_bin(const BinnedColumns& binned) override {
    // A bin's accumulator is as large as the values of 70 atoms, and every rank sends its own.
    constexpr std::size_t kAtomsPerBin = 200;
    if (binned.bin_count * kAtomsPerBin < columns_.atoms()) {
      std::vector<ColumnKey> terms(binned.terms.size());
      std::ranges::transform(binned.terms, terms.begin(), SpreadColumns::key_of);
      return command_.call<&Domain::sum_by_bin>(SpreadColumns::key_of(binned.bins), binned.bin_count, terms);
    }
    columns_.fetch(binned.bins);
    for (const double* const term : binned.terms) columns_.fetch(term);
    return HostSampler().sum_by_bin(binned);
  }

  Extremes extremes(const double* flags, const double* values, std::size_t /*count*/) override {
    return command_.call<&Domain::extremes>(SpreadColumns::key_of(flags), SpreadColumns::key_of(values));
  }

  std::optional<std::vector<AtomShare>> shares(const ShareRequest& request) override {
    const std::size_t stride = columns_.atoms() + kColumnSlack;
    const ShareColumns columns =
        request.columns.first != nullptr ? request.columns : ShareColumns{room(AtomShare::kParts * stride), stride};
    std::vector<ColumnKey> parts(AtomShare::kParts);
    for (std::size_t part = 0; part < parts.size(); ++part)
      parts[part] = SpreadColumns::key_of(columns.first + part * columns.stride);
    if (!command_.call<&Domain::shares>(request, parts, box_, problem_.images)) return std::nullopt;
    for (const ColumnKey key : parts) columns_.adopt(key);
    if (request.columns.first != nullptr) return std::vector<AtomShare>();
    std::vector<AtomShare> shares(columns_.atoms());
    for (int part = 0; part < AtomShare::kParts; ++part) {
      const LongList<double> values = columns_.values(columns.first + part * stride);
      for (auto share = shares.begin(); const double value : values.each()) share++->part[part] = value;
    }
    room(0);
    return shares;
  }

 private:
  Command& command_;
  SpreadColumns& columns_;
  const Problem& problem_;
  const Box& box_;
  cpu::Pages room_;
};

class SpreadBackend final : public ShelvingBackend {
 public:
  SpreadBackend(RankDepot& depot, const Founding& founding, const Problem& problem, const System& system)
      : depot_(depot),
        command_(depot.ranks(), depot.stock(), founding),
        columns_(command_, depot, system.atoms.size()),
        sampler_(command_, columns_, problem, system.box),
        numbers_of_baths_(kNumbersPerBath * problem.baths.size()) {}

  Outcome run(StepPlan& plan, PassSequence& sequence, bool /*then_observe*/) override {
    for (const Cell cell : plan.column_cells) columns_.spread(std::bit_cast<const void*>(plan.cells[cell]));
    RunResult result = command_.call<&Domain::run>(RunOrder(plan, sequence));
    std::ranges::copy(result.order.plan.operations, plan.operations.begin());
    std::ranges::copy(result.order.plan.cells, plan.cells.begin());
    plan.pair_run = result.order.plan.pair_run;
    sequence = result.order.sequence;
    return result.outcome;
  }

  Totals observe() override { return command_.call<&Domain::observe>(); }

  void store(Atoms& atoms) override {
    auto moved = LongList<Atom>::in(&depot_);
    moved.resize(atoms.size());
    store_stowed(moved);
    auto atom = atoms.begin();
    for (const Atom& one : moved.each()) AtomMotion::of(one).give_to(*atom++);
  }

  void store_stowed(LongList<Atom>& atoms) override {
    command_.call<&Domain::store>(RankDepot::key_of(atoms.shelf_to_change()));
  }

  std::unique_ptr<Storage> keep_column(LongList<double> values) override {
    return std::make_unique<SpreadColumn>(columns_, std::move(values));
  }

  LongList<double> values_of(Storage& column) override { return columns_.values(column.address()); }

  std::vector<double> pair_memory() override {
    if (numbers_of_baths_ == 0) return {};
    auto velocities = LongList<Vec3<double>>::in(&depot_);
    velocities.resize(columns_.atoms());
    std::vector<double> memory = command_.call<&Domain::pair_memory>(RankDepot::key_of(velocities.shelf_to_change()));
    memory.reserve(memory.size() + 3 * velocities.size());
    for (const Vec3<double>& velocity : velocities.each())
      memory.insert(memory.end(), {velocity[0], velocity[1], velocity[2]});
    return memory;
  }

  void recall_pairs(std::span<const double> memory) override {
    if (numbers_of_baths_ == 0 || memory.size() != numbers_of_baths_ + 3 * columns_.atoms()) return;
    auto velocities = LongList<Vec3<double>>::in(&depot_);
    for (std::size_t at = numbers_of_baths_; at < memory.size(); at += 3)
      velocities.push_back({memory[at], memory[at + 1], memory[at + 2]});
    command_.call<&Domain::recall_pairs>(std::vector<double>(memory.data(), memory.data() + numbers_of_baths_),
                                         RankDepot::key_of(velocities.shelf()));
  }

  Spans spans(AtomVector vector) override { return command_.call<&Domain::spans>(vector); }
  Sampler& sampler() override { return sampler_; }

  /// A schedule, which each order to run takes along.
  std::unique_ptr<Storage> keep(std::span<const std::byte> bytes) override { return keep_on_host(bytes); }

  bool regroup(std::span<const GroupMask> groups) override {
    auto masks = LongList<double>::in(&depot_);
    for (const GroupMask mask : groups) masks.push_back(mask);
    command_.call<&Domain::regroup>(RankDepot::key_of(masks.shelf()));
    return true;
  }

  void set_lists(const ListSettings& settings) override { command_.call<&Domain::set_lists>(settings); }
  BackendStatistics statistics() const override { return command_.own_domain().statistics(); }
  Costs costs() const override { return command_.own_domain().costs(); }

 private:
  Depot& depot_;
  Command command_;
  SpreadColumns columns_;
  SpreadSampler sampler_;
  const std::size_t numbers_of_baths_;
};

}  // namespace

std::unique_ptr<ShelvingBackend> make_spread_backend(RankDepot& depot, const Problem& problem, const System& system,
                                                     const ListSettings& lists, const DeviceWishes& wishes) {
  // What is on the leader gets a shelf for the time being.
  std::vector<std::unique_ptr<Shelf>> copies;
  const auto key_of = [&]<class T>(const LongList<T>& list) {
    if (list.depot() != nullptr) return RankDepot::key_of(list.shelf());
    Shelf& copy = *copies.emplace_back(depot.make_shelf(sizeof(T)));
    list.append_to(copy);
    return RankDepot::key_of(copy);
  };
  Founding founding{pack_constants(problem), pack_link_rules(system), lists, wishes, key_of(system.atoms), {}, {}};
  auto links_key = founding.links.begin();
  for_each_link_list(system, [&](const auto& links) {
    *links_key++ = key_of(links);
    if (!links.empty() && founding.ids.count == 0) founding.ids = IdIndex::of(system.atoms);
  });
  return std::make_unique<SpreadBackend>(depot, founding, problem, system);
}

}  // namespace lockstep::parallel
