#include "lockstep/parallel/leader.hpp"

#include <csignal>
#include <cstdio>
#include <utility>

#include "lockstep/model/usable_memory.hpp"
#include "lockstep/numerics/error.hpp"
#include "lockstep/parallel/spread_backend.hpp"

namespace lockstep::parallel {
namespace {

// No destructor may wait for other ranks when the process exits by itself.
Ranks* world = nullptr;
RankDepot* world_depot = nullptr;

}  // namespace

bool join_ranks() {
  world = Ranks::join().release();
  if (world == nullptr) return true;
  if (world->leads()) {
    world_depot = new RankDepot(*world);
    share_memory_among(world->size(), world->size_on_node());
    return true;
  }
  // A queue signals every process. The leader answers, and needs the others to save a checkpoint.
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) std::signal(number, SIG_IGN);
  follow_orders(*world);
  delete std::exchange(world, nullptr);
  return false;
}

void dismiss_ranks() {
  if (world == nullptr) return;
  try {
    if (world->failure().empty()) order_to_quit(*world);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ERROR: %s\n", cause_of(error));
  }
  std::fflush(nullptr);
  if (!world->failure().empty()) world->begin().abort();
  delete std::exchange(world_depot, nullptr);
  delete std::exchange(world, nullptr);
}

int rank_count() { return world != nullptr ? world->size() : 1; }

Depot* depot() { return world_depot; }

std::size_t take_collected() { return world_depot != nullptr ? world_depot->take_collected() : 0; }

std::unique_ptr<ShelvingBackend> make_backend(const Problem& problem, const System& system, const ListSettings& lists,
                                              const DeviceWishes& wishes) {
  return make_spread_backend(*world_depot, problem, system, lists, wishes);
}

}  // namespace lockstep::parallel
