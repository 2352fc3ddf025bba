#include "lockstep/model/long_list.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include "lockstep/model/id_index.hpp"
#include "lockstep/parallel/stock.hpp"

namespace lockstep {
namespace {

/// Its shelves are in this process.
class NearDepot final : public Depot {
 public:
  std::unique_ptr<Shelf> make_shelf(std::size_t item_bytes) override {
    return std::make_unique<NearShelf>(*this, item_bytes);
  }
  int holders() const override { return 1; }
  void note_collection(std::size_t /*items*/, std::size_t /*item_bytes*/) override { ++collections; }

  int collections = 0;

 private:
  class NearShelf final : public Shelf {
   public:
    NearShelf(Depot& depot, std::size_t item_bytes) : depot_(depot), item_bytes_(item_bytes) {}

    Depot& depot() const override { return depot_; }
    std::size_t size() const override { return bytes_.size() / item_bytes_; }
    std::unique_ptr<Shelf> copy() const override { return std::make_unique<NearShelf>(*this); }
    void resize(std::size_t count) override { bytes_.resize(count * item_bytes_); }

    void read(const Items& items, std::size_t offset, std::size_t width, void* to) const override {
      for (std::size_t at = 0; at < items.count; ++at)
        std::memcpy(static_cast<char*>(to) + at * width, &bytes_.at(items[at] * item_bytes_ + offset), width);
    }

    void write(const Items& items, const void* from) override {
      for (std::size_t at = 0; at < items.count; ++at)
        std::memcpy(&bytes_.at(items[at] * item_bytes_), static_cast<const char*>(from) + at * item_bytes_,
                    item_bytes_);
    }

   private:
    Depot& depot_;
    std::size_t item_bytes_;
    std::vector<char> bytes_;
  };
};

struct Entry {
  double value = 0;
  std::int64_t tag = 0;

  bool operator==(const Entry&) const = default;
};

/// Makes one change to both.
void change_at_random(std::mt19937& random, LongList<Entry>& list, std::vector<Entry>& model) {
  const auto below = [&](std::size_t end) { return random() % std::max<std::size_t>(end, 1); };
  const auto tag = static_cast<std::int64_t>(random());
  const std::size_t kind = below(5);
  if (kind == 0) {
    for (std::size_t left = below(9000); left > 0; --left)
      list.push_back(model.emplace_back(Entry{static_cast<double>(left), tag}));
  } else if (kind == 1) {
    model.resize(below(2 * model.size()));
    list.resize(model.size());
  } else if (kind == 2) {
    // A tour that is left early keeps its changes too.
    const std::size_t count = below(model.size());
    for (Entry& entry : std::span(model).first(count)) entry.tag ^= tag;
    for (std::size_t seen = 0; Entry & entry : list.change_each()) {
      if (seen++ == count) break;
      entry.tag ^= tag;
    }
  } else if (kind == 3) {
    std::vector<std::size_t> indices(model.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::shuffle(indices.begin(), indices.end(), random);
    indices.resize(below(model.size()));
    for (const std::size_t index : indices) model[index].value += static_cast<double>(index);
    list.change_at(indices, [](std::size_t index, Entry& entry) { entry.value += static_cast<double>(index); });
  } else {
    const auto is_third = [seen = 0](const Entry& /*entry*/) mutable { return ++seen % 3 == 0; };
    auto counting = is_third;
    std::erase_if(model, std::ref(counting));
    list.erase_if(is_third);
  }
}

TEST(LongLists, BehaveAsVectorsWithoutBeingCollected) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    NearDepot depot;
    auto list = LongList<Entry>::in(seed % 4 == 0 ? nullptr : &depot);
    std::vector<Entry> model;
    for (int turn = 0; turn < 30; ++turn) {
      const LongList<Entry> before = list;
      const std::vector<Entry> model_before = model;
      change_at_random(random, list, model);
      ASSERT_EQ(list.size(), model.size()) << seed;
      ASSERT_TRUE(std::ranges::equal(list.each(), model)) << seed;
      ASSERT_TRUE(std::ranges::equal(list.each(&Entry::tag), model, {}, {}, &Entry::tag)) << seed;
      ASSERT_EQ(before.copied(), model_before) << seed;
    }
    EXPECT_EQ(depot.collections, 0);
  }
}

TEST(LongLists, AreCollectedOnceByTheFirstUseAsAVector) {
  NearDepot depot;
  std::vector<int> numbers(50000);
  std::iota(numbers.begin(), numbers.end(), 0);
  LongList<int> list = numbers;
  list.stow(&depot);
  list.push_back(numbers.emplace_back(-1));
  // Here that use comes in the middle of a tour.
  for (int& number : list.change_each()) number += number == 25000 ? list[1] : 1;
  for (int& number : numbers) number += number == 25000 ? 2 : 1;
  EXPECT_EQ(list.whole(), numbers);
  EXPECT_EQ(list.depot(), nullptr);
  EXPECT_EQ(depot.collections, 1);
}

TEST(IdIndices, AgreeWithASearchOfTheAtoms) {
  std::mt19937 random(7);
  for (const unsigned widest_gap : {1U, 2U, 50U}) {
    for (const std::size_t count : {0, 1, 2, 300}) {
      Atoms atoms;
      for (AtomId id = 0; atoms.size() < count;)
        atoms.push_back({.id = id += static_cast<AtomId>(1 + random() % widest_gap)});
      const LongList<Atom> list = atoms;
      const IdIndex ids = IdIndex::of(list);
      for (AtomId id = -1; id < last_id(list) + 3; ++id) {
        ASSERT_EQ(ids.find(id), find_atom(atoms, id)) << id;
        ASSERT_EQ(look_up(list, id), find_atom(atoms, id)) << id;
      }
    }
  }
}

TEST(Stripings, GiveEachItemOnePlaceAndLeaveNoneEmpty) {
  for (const std::size_t item_bytes : {std::size_t{1}, sizeof(double), sizeof(Atom)}) {
    for (const int ranks : {2, 3, 7}) {
      const parallel::Striping striping(item_bytes, ranks);
      std::vector<std::size_t> held(ranks);
      for (std::size_t number = 0; number < 3 * ranks * striping.block(); ++number) {
        const int holder = striping.holder(number);
        ASSERT_EQ(striping.share(holder, number), held[holder]);
        ASSERT_EQ(striping.place(number), held[holder]);
        ASSERT_EQ(striping.number(holder, held[holder]++), number);
      }
      EXPECT_EQ(std::set(held.begin(), held.end()), std::set{3 * striping.block()});
    }
  }
}

}  // namespace
}  // namespace lockstep
