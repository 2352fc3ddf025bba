#include "lockstep/script/checkpoint/reseed.hpp"

#include "lockstep/engine/memory.hpp"
#include "lockstep/numerics/digest.hpp"
#include "lockstep/script/reactions/intervener.hpp"
#include "lockstep/script/session.hpp"

namespace lockstep::script {
namespace {

std::uint64_t derived_key(std::uint64_t key, std::uint64_t purpose) {
  Digest digest{key};
  digest.add(purpose);
  return digest.value;
}

/// Fixes keep noise steps in doubles, which hold the sum of hundreds of these exactly.
std::uint64_t noise_shift_of(std::uint64_t key) { return key >> 20; }

}  // namespace

Reseeding::Reseeding(Session& session, std::int64_t seed)
    : key_(derived_key(derived_key(1, session.workspace.simulation.noise_step()), seed)) {
  if (session.workspace.definition().atoms.empty())
    throw Error("there are no atoms yet to reseed; give the script another seed, or take a later checkpoint");
}

void Reseeding::change_system(Session& session, Memory& memory) const {
  constexpr double kLargestChange = 1e-6;
  memory.noise_step += noise_shift_of(key_);
  for (Atom& atom : session.workspace.edit().atoms.change_each()) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint64_t bits = derived_key(derived_key(key_, atom.id), axis);
      atom.velocity[axis] *= 1 + kLargestChange * (static_cast<double>(bits >> 11) * 0x1p-52 - 1);
    }
  }
}

void Reseeding::change_streams(Session& session) const {
  std::uint64_t key = key_;
  const auto next_seed = [&] {
    key = derived_key(key, 0);
    return static_cast<std::int32_t>(1 + key % Ranmar::kLargestSeed);
  };
  session.variables.random = {Ranmar::seeded(next_seed()), Ranmar::seeded(next_seed())};
  for (const auto& fix : session.workspace.fixes) {
    if (auto* const intervener = dynamic_cast<Intervener*>(fix.get()))
      intervener->reseed(next_seed(), noise_shift_of(key_));
  }
}

}  // namespace lockstep::script
