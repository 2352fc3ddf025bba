#pragma once

// The leader alone runs the script. It has the other ranks call the functions of their Stock and of a Domain with it,
// by sending *orders*.

#include <cstdint>
#include <exception>
#include <tuple>
#include <type_traits>

#include "lockstep/numerics/error.hpp"
#include "lockstep/parallel/domain.hpp"
#include "lockstep/parallel/stock.hpp"

namespace lockstep::parallel {

/// An order is its code, the number of its system if it has one, the index of its function, and then its arguments.
enum class Code : std::uint8_t { quit, stock, found, dissolve, domain };

template <class Callee, auto... Functions>
struct CallTable {
  template <auto Function>
  static constexpr int index_of() {
    int index = 0;
    (void)((!std::is_same_v<Tag<Function>, Tag<Functions>> && ++index) && ...);
    return index;
  }

  static void carry_out(Callee& callee, Unpacker& order) {
    const int index = order.next<int>();
    ((index == index_of<Functions>() ? call(Functions, callee, order) : void()), ...);
  }

  /// As the function's own types.
  template <class Result, class... Parameters>
  static void pack(Result (Callee::* /*function*/)(Parameters...), Packer& packer,
                   const std::type_identity_t<std::decay_t<Parameters>>&... arguments) {
    packer(arguments...);
  }

 private:
  template <auto>
  struct Tag {};

  template <class Result, class... Parameters>
  static void call(Result (Callee::*function)(Parameters...), Callee& callee, Unpacker& unpacker) {
    std::tuple<std::decay_t<Parameters>...> arguments;
    std::apply(unpacker, arguments);
    std::apply([&](auto&... each) { (callee.*function)(each...); }, arguments);
  }
};

using StockCalls = CallTable<Stock, &Stock::resize, &Stock::copy, &Stock::drop, &Stock::read, &Stock::write>;

using DomainCalls =
    CallTable<Domain, &Domain::run, &Domain::observe, &Domain::store, &Domain::pair_memory, &Domain::recall_pairs,
              &Domain::spans, &Domain::set_lists, &Domain::add_column, &Domain::read_column, &Domain::remove_column,
              &Domain::sum_by_bin, &Domain::extremes, &Domain::regroup, &Domain::shares>;

/// Gives an order, and does the leader's part of it.
template <class Work>
auto together(Ranks& ranks, Bytes& order, Work work) {
  try {
    ranks.wait();
    ranks.broadcast(order);
    return work();
  } catch (const Refusal&) {
    throw;
  } catch (const std::exception& error) {
    ranks.fail(cause_of(error));
    throw;
  }
}

/// The leader's side of all domains of one system.
class Command {
 public:
  Command(Ranks& ranks, Stock& stock, const Founding& founding);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  ~Command();

  /// On all ranks.
  template <auto Function, class... Arguments>
  auto call(const Arguments&... arguments) {
    Bytes order = heading(Code::domain);
    Packer packer(order);
    packer(DomainCalls::index_of<Function>());
    DomainCalls::pack(Function, packer, arguments...);
    return together(ranks_, order, [&] { return ((*domain_).*Function)(arguments...); });
  }

  const Domain& own_domain() const { return *domain_; }

 private:
  Bytes heading(Code code) const;

  Ranks& ranks_;
  const std::uint64_t number_;
  std::unique_ptr<Domain> domain_;
};

/// What the other ranks do, until the leader dismisses them. After an error they wait to be ended.
void follow_orders(Ranks& ranks);
void order_to_quit(Ranks& ranks);

}  // namespace lockstep::parallel
