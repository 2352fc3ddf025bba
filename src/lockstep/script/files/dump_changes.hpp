#pragma once

#include <functional>

#include "lockstep/script/files/dump.hpp"

namespace lockstep::script {

using DumpChange = std::function<void(Session&, Dump&)>;

/// Reads all remaining words as the keywords of `dump_modify`.
DumpChange parse_dump_changes(Arguments& arguments);

}  // namespace lockstep::script
