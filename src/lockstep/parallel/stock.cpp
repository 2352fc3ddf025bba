#include "lockstep/parallel/stock.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace lockstep::parallel {
namespace {

/// Calls visit(holder, place, at, count) for stretches of a choice that lie together, where `at` counts the choice.
template <class Visit>
void for_each_stretch(const Striping& striping, const Choice& choice, const Visit& visit) {
  for (std::size_t at = 0, count = 1; at < choice.count; at += count) {
    const std::size_t number = choice.numbers.empty() ? choice.first + at : choice.numbers[at];
    if (choice.numbers.empty()) count = std::min(striping.block() - number % striping.block(), choice.count - at);
    visit(striping.holder(number), striping.place(number), at, count);
  }
}

/// Gives each rank's message room for its share of a choice, and returns where they begin.
std::vector<std::byte*> make_room(std::vector<Bytes>& messages, const Ranks& ranks, const Striping& striping,
                                  const Choice& choice, std::size_t width) {
  std::vector<std::size_t> sizes(ranks.size());
  for_each_stretch(striping, choice, [&](int holder, std::size_t /*place*/, std::size_t /*at*/, std::size_t count) {
    if (ranks.leads() || holder == ranks.rank()) sizes[holder] += count * width;
  });
  messages.resize(ranks.size());
  std::vector<std::byte*> begins;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    messages[rank].resize(sizes[rank]);
    begins.push_back(messages[rank].data());
  }
  return begins;
}

}  // namespace

Striping::Striping(std::size_t item_bytes, int ranks) : ranks_(ranks) {
  constexpr std::size_t kBytesOfBlock = 4096;
  bits_ = static_cast<int>(std::bit_width(kBytesOfBlock / item_bytes / 2));
}

std::size_t Striping::share(int rank, std::size_t count) const {
  const std::size_t round = block() * ranks_;
  const std::size_t before = rank * block();
  return count / round * block() + std::clamp(count % round, before, before + block()) - before;
}

void Stock::resize(ShelfKey key, std::size_t item_bytes, std::size_t count) {
  Part& part = parts_[key];
  part.item_bytes = item_bytes;
  part.count = count;
  part.striping = Striping(item_bytes, ranks_.size());
  part.bytes.resize(part.striping.share(ranks_.rank(), count) * item_bytes);
}

void Stock::copy(ShelfKey from, ShelfKey to) { parts_[to] = part(from); }

void Stock::drop(ShelfKey key) { parts_.erase(key); }

const Stock::Part& Stock::part(ShelfKey key) const {
  static const Part empty;
  const auto found = parts_.find(key);
  return found != parts_.end() ? found->second : empty;
}

void Stock::read(ShelfKey key, const Choice& choice, std::size_t offset, std::size_t width, std::byte* to) {
  const Part& part = parts_.at(key);
  const int rank = ranks_.rank();
  std::vector<std::byte*> next = make_room(messages_, ranks_, part.striping, choice, width);
  std::byte* own = next[rank];
  for_each_stretch(part.striping, choice, [&](int holder, std::size_t place, std::size_t /*at*/, std::size_t count) {
    if (holder != rank) return;
    const std::byte* const first = &part.bytes[place * part.item_bytes + offset];
    const std::size_t together = width == part.item_bytes ? count : 1;
    for (std::size_t item = 0; item < count; item += together)
      own = std::copy_n(first + item * part.item_bytes, together * width, own);
  });
  for (int other = 1; other < ranks_.size(); ++other) {
    if (messages_[other].empty()) continue;
    ranks_.leads() ? ranks_.begin().receive(other, messages_[other]) : ranks_.begin().send(0, messages_[other]);
  }
  ranks_.wait();
  if (!ranks_.leads()) return;
  for_each_stretch(part.striping, choice, [&](int holder, std::size_t /*place*/, std::size_t at, std::size_t count) {
    std::memcpy(to + at * width, next[holder], count * width);
    next[holder] += count * width;
  });
}

void Stock::write(ShelfKey key, const Choice& choice, const std::byte* from) {
  Part& part = parts_.at(key);
  const int rank = ranks_.rank();
  const std::size_t width = part.item_bytes;
  std::vector<std::byte*> next = make_room(messages_, ranks_, part.striping, choice, width);
  const std::byte* own = next[rank];
  for_each_stretch(part.striping, choice, [&](int holder, std::size_t /*place*/, std::size_t at, std::size_t count) {
    if (ranks_.leads()) next[holder] = std::copy_n(from + at * width, count * width, next[holder]);
  });
  for (int other = 1; other < ranks_.size(); ++other) {
    if (messages_[other].empty()) continue;
    ranks_.leads() ? ranks_.begin().send(other, messages_[other]) : ranks_.begin().receive(0, messages_[other]);
  }
  ranks_.wait();
  for_each_stretch(part.striping, choice, [&](int holder, std::size_t place, std::size_t /*at*/, std::size_t count) {
    if (holder != rank) return;
    std::memcpy(&part.bytes[place * width], own, count * width);
    own += count * width;
  });
}

void Stock::ask(const Striping& striping, std::span<const std::uint32_t> numbers,
                const std::function<void(std::size_t, Packer&)>& answer,
                const std::function<void(std::size_t, Unpacker&)>& take) {
  std::vector<Bytes> outgoing(ranks_.size());
  std::vector<Bytes> incoming;
  for (const std::uint32_t number : numbers) Packer{outgoing[striping.holder(number)]}(number);
  ranks_.exchange(outgoing, incoming);
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    outgoing[rank].clear();
    Packer packer(outgoing[rank]);
    for (Unpacker asked(incoming[rank]); !asked.is_empty();)
      answer(striping.place(asked.next<std::uint32_t>()), packer);
  }
  ranks_.exchange(outgoing, incoming);
  outgoing.clear();
  std::vector<Unpacker> answers(incoming.begin(), incoming.end());
  for (std::size_t at = 0; at < numbers.size(); ++at) take(at, answers[striping.holder(numbers[at])]);
}

void Stock::deliver(ShelfKey key, std::span<const std::uint32_t> numbers,
                    const std::function<void(std::size_t, Packer&)>& pack,
                    const std::function<void(std::byte*, Unpacker&)>& take) {
  // In turns, so that the messages take little memory beside the lists of a run.
  constexpr std::size_t kItemsAtOnce = std::size_t{1} << 15;
  const auto found = parts_.find(key);
  if (found == parts_.end()) return;
  Part& part = found->second;
  std::vector<Bytes> outgoing(ranks_.size());
  std::vector<Bytes> incoming;
  const std::size_t most = std::ranges::max(ranks_.gather_everywhere(numbers.size()));
  for (std::size_t first = 0; first < most; first += kItemsAtOnce) {
    for (Bytes& bytes : outgoing) bytes.clear();
    for (std::size_t at = first; at < std::min(first + kItemsAtOnce, numbers.size()); ++at) {
      Packer packer(outgoing[part.striping.holder(numbers[at])]);
      packer(numbers[at]);
      pack(at, packer);
    }
    ranks_.exchange(outgoing, incoming);
    for (const Bytes& bytes : incoming) {
      for (Unpacker unpacker(bytes); !unpacker.is_empty();)
        take(&part.bytes[part.striping.place(unpacker.next<std::uint32_t>()) * part.item_bytes], unpacker);
    }
  }
}

}  // namespace lockstep::parallel
