#include "lockstep/parallel/orders.hpp"

#include <chrono>
#include <map>
#include <thread>

namespace lockstep::parallel {
namespace {

std::uint64_t systems_founded = 0;

}  // namespace

Command::Command(Ranks& ranks, Stock& stock, const Founding& founding) : ranks_(ranks), number_(++systems_founded) {
  Bytes order = heading(Code::found);
  Packer{order}(founding);
  domain_ = together(ranks_, order, [&] { return std::make_unique<Domain>(ranks, stock, founding); });
}

Command::~Command() {
  try {
    Bytes order = heading(Code::dissolve);
    together(ranks_, order, [] {});
  } catch (const std::exception&) {
    // Messages may still be on their way into its buffers. The next order throws again.
    domain_.release();  // NOLINT(bugprone-unused-return-value)
  }
}

Bytes Command::heading(Code code) const {
  Bytes order;
  Packer{order}(code, number_);
  return order;
}

void follow_orders(Ranks& ranks) {
  Stock stock(ranks);
  std::map<std::uint64_t, std::unique_ptr<Domain>> domains;
  try {
    for (Bytes order;;) {
      ranks.broadcast(order);
      Unpacker unpacker(order);
      const auto code = unpacker.next<Code>();
      if (code == Code::quit) return void(ranks.gather_everywhere(0));
      if (code == Code::stock) {
        StockCalls::carry_out(stock, unpacker);
        continue;
      }
      const auto number = unpacker.next<std::uint64_t>();
      if (code == Code::found) {
        try {
          domains[number] = std::make_unique<Domain>(ranks, stock, unpacker.next<Founding>());
        } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the leader reports it
        }
      } else if (code == Code::dissolve) {
        domains.erase(number);
      } else {
        DomainCalls::carry_out(*domains.at(number), unpacker);
      }
    }
  } catch (const std::exception& error) {
    ranks.fail(cause_of(error));
  }
  for (;;) std::this_thread::sleep_for(std::chrono::seconds(1));
}

void order_to_quit(Ranks& ranks) {
  Bytes order;
  Packer{order}(Code::quit);
  ranks.broadcast(order);
  // Unlike a broadcast, this waits for all, so it hears of an error that a rank has had meanwhile.
  ranks.gather_everywhere(0);
}

}  // namespace lockstep::parallel
