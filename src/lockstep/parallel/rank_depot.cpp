#include "lockstep/parallel/rank_depot.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "lockstep/model/usable_memory.hpp"

namespace lockstep::parallel {
namespace {

Choice choice_of(const Items& items) {
  return {items.first, items.count,
          items.indices != nullptr ? Words(items.indices, items.indices + items.count) : Words()};
}

}  // namespace

template <auto Function, class... Arguments>
void RankDepot::order(const Arguments&... arguments) {
  if (std::this_thread::get_id() != thread_) throw std::logic_error("a second thread has used a shelf");
  Bytes order;
  Packer packer(order);
  packer(Code::stock, StockCalls::index_of<Function>());
  StockCalls::pack(Function, packer, arguments...);
  together(ranks_, order, [&] { (stock_.*Function)(arguments...); });
}

class RankDepot::RankShelf final : public Shelf {
 public:
  RankShelf(RankDepot& depot, std::size_t item_bytes)
      : depot_(depot), item_bytes_(item_bytes), key_(++depot.last_key_) {}
  RankShelf(const RankShelf&) = delete;
  RankShelf& operator=(const RankShelf&) = delete;

  ~RankShelf() override {
    if (size_ > 0) depot_.drop(key_);
  }

  ShelfKey key() const { return key_; }
  Depot& depot() const override { return depot_; }
  std::size_t size() const override { return size_; }

  std::unique_ptr<Shelf> copy() const override {
    auto made = std::make_unique<RankShelf>(depot_, item_bytes_);
    if (size_ > 0) depot_.order<&Stock::copy>(key_, made->key_);
    made->size_ = size_;
    return made;
  }

  void resize(std::size_t count) override {
    count > 0 ? depot_.order<&Stock::resize>(key_, item_bytes_, count) : depot_.drop(key_);
    size_ = count;
  }

  void read(const Items& items, std::size_t offset, std::size_t width, void* to) const override {
    if (items.count > 0) depot_.order<&Stock::read>(key_, choice_of(items), offset, width, static_cast<std::byte*>(to));
  }

  void write(const Items& items, const void* from) override {
    if (items.count > 0) depot_.order<&Stock::write>(key_, choice_of(items), static_cast<const std::byte*>(from));
  }

 private:
  RankDepot& depot_;
  const std::size_t item_bytes_;
  const ShelfKey key_;
  std::size_t size_ = 0;
};

std::unique_ptr<Shelf> RankDepot::make_shelf(std::size_t item_bytes) {
  return std::make_unique<RankShelf>(*this, item_bytes);
}

ShelfKey RankDepot::key_of(const Shelf& shelf) { return dynamic_cast<const RankShelf&>(shelf).key(); }

void RankDepot::note_collection(std::size_t items, std::size_t item_bytes) {
  require_memory(static_cast<double>(items * item_bytes),
                 fmt::format("the {} items of a list that the first rank collects", items),
                 "the manual's page on ranks lists what collects");
  collected_ += items * item_bytes;
}

void RankDepot::drop(ShelfKey key) noexcept {
  try {
    const std::lock_guard lock(mutex_);
    dropped_.push_back(key);
    if (std::this_thread::get_id() != thread_) return;
    for (const ShelfKey one : std::exchange(dropped_, {})) order<&Stock::drop>(one);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next order throws it again
  }
}

}  // namespace lockstep::parallel
