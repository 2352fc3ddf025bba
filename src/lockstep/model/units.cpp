#include "lockstep/model/units.hpp"

namespace lockstep {
namespace {

constexpr Units kUnitSystems[] = {
    {},
    {"real", 0.0019872067, 48.88821291 * 48.88821291, 68568.415, 1 / 0.602214129, 1, 2, 332.06371},
    {"metal", 8.617343e-5, 1.0364269e-4, 1.6021765e6, 1 / 0.602214129, 0.001, 2, 14.399645},
    {"si", 1.3806504e-23, 1, 1, 1, 1e-8, 0.001, 8.9876e9},
    {"cgs", 1.3806504e-16, 1, 1, 1, 1e-8, 0.1},
    {"micro", 1.3806504e-8, 1, 1, 1, 2, 0.1, 8.987556e6},
    {"nano", 0.013806504, 1, 1, 1, 0.00045, 0.1, 230.7078669},
};

}  // namespace

std::span<const Units> unit_systems() { return kUnitSystems; }

}  // namespace lockstep
