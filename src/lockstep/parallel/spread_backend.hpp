#pragma once

#include <memory>

#include "lockstep/parallel/orders.hpp"

namespace lockstep::parallel {

/// The leader's back end, which turns each call into an order to all domains.
std::unique_ptr<Backend> make_spread_backend(Ranks& ranks, const Founding& founding);

}  // namespace lockstep::parallel
