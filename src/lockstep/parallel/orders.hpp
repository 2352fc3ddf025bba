#pragma once

// The leader alone runs the script. It has the other ranks call a Domain's functions with it, by sending *orders*.

#include <cstdint>
#include <exception>
#include <tuple>
#include <type_traits>

#include "lockstep/parallel/domain.hpp"

namespace lockstep::parallel {

/// An order is its code, the number of its system, and then its arguments.
enum class Code : std::uint8_t { quit, found, dissolve, first_call };

template <auto... Functions>
struct CallTable {
  template <auto Function>
  static constexpr Code code_of() {
    int code = static_cast<int>(Code::first_call);
    (void)((!std::is_same_v<Tag<Function>, Tag<Functions>> && ++code) && ...);
    return static_cast<Code>(code);
  }

  static void carry_out(Code code, Domain& domain, Unpacker& arguments) {
    ((code == code_of<Functions>() ? call(Functions, domain, arguments) : void()), ...);
  }

  /// As the function's own types.
  template <class Result, class... Parameters>
  static void pack(Result (Domain::* /*function*/)(Parameters...), Packer& packer,
                   const std::type_identity_t<std::decay_t<Parameters>>&... arguments) {
    packer(arguments...);
  }

 private:
  template <auto>
  struct Tag {};

  template <class Result, class... Parameters>
  static void call(Result (Domain::*function)(Parameters...), Domain& domain, Unpacker& unpacker) {
    std::tuple<std::decay_t<Parameters>...> arguments;
    std::apply(unpacker, arguments);
    std::apply([&](auto&... each) { (domain.*function)(each...); }, arguments);
  }
};

using Calls = CallTable<&Domain::run, &Domain::observe, &Domain::store, &Domain::pair_memory, &Domain::recall_pairs,
                        &Domain::spans, &Domain::set_lists, &Domain::add_column, &Domain::read_column,
                        &Domain::remove_column, &Domain::sum_by_bin, &Domain::extremes>;

/// The leader's side of all domains of one system.
class Command {
 public:
  Command(Ranks& ranks, const Founding& founding);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  ~Command();

  /// On all ranks.
  template <auto Function, class... Arguments>
  auto call(const Arguments&... arguments) {
    Bytes order = heading(Calls::code_of<Function>());
    Packer packer(order);
    Calls::pack(Function, packer, arguments...);
    return together(order, [&] { return ((*domain_).*Function)(arguments...); });
  }

  const Domain& own_domain() const { return *domain_; }

 private:
  Bytes heading(Code code) const;

  template <class Work>
  auto together(Bytes& order, Work work) {
    try {
      ranks_.wait();
      ranks_.broadcast(order);
      return work();
    } catch (const std::exception& error) {
      ranks_.fail(error.what());
      throw;
    }
  }

  Ranks& ranks_;
  const std::uint64_t number_;
  std::unique_ptr<Domain> domain_;
};

/// What the other ranks do, until the leader dismisses them. After an error they wait to be ended.
void follow_orders(Ranks& ranks);
void order_to_quit(Ranks& ranks);

}  // namespace lockstep::parallel
