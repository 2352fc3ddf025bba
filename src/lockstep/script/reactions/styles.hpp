#pragma once

#include <string>

#include "lockstep/script/registry.hpp"

namespace lockstep::script {

FixMaker parse_bond_create(Arguments& arguments);
FixMaker parse_bond_break(Arguments& arguments);
FixMaker parse_deposit(Arguments& arguments);
FixMaker parse_evaporate(Arguments& arguments);

/// What follows `group NAME dynamic`.
Action parse_dynamic_group(const std::string& name, Arguments& arguments);

/// The group keeps the members that it has.
void make_group_static(Session& session, const std::string& name);

}  // namespace lockstep::script
