#pragma once

// The registry of operations, from which fixes are compiled.

#include "lockstep/physics/operation/barostats.hpp"
#include "lockstep/physics/operation/deformation.hpp"
#include "lockstep/physics/operation/forces.hpp"
#include "lockstep/physics/operation/langevin.hpp"
#include "lockstep/physics/operation/program.hpp"
#include "lockstep/physics/operation/stochastic_rescaling.hpp"
#include "lockstep/physics/operation/thermostats.hpp"
#include "lockstep/physics/operation/verlet.hpp"
#include "lockstep/physics/operation/walls.hpp"
#include "lockstep/physics/type_list.hpp"

namespace lockstep {

using Operations =
    TypeList<operation::Kick, operation::KickAndDrift, operation::Langevin, operation::Flatten, operation::UniformForce,
             operation::ScaleVelocity, operation::FlatWall, operation::Reflect, operation::SumForce,
             operation::SumKinetic, operation::ShareForce, operation::RescaleRule, operation::ChainRule,
             operation::Feed, operation::CellProgram, operation::DrawNoise, operation::Program,
             operation::CanonicalRule, operation::NoteStep, operation::MapPosition, operation::MapVelocity,
             operation::SumPeculiar, operation::ScalePeculiar, operation::SumKineticByAxis, operation::NoteBox,
             operation::FlipBox, operation::DeformRule, operation::WeakCoupling, operation::PistonRule>;

/// A GPU applies the others in the loop that computes the forces. These would crowd it, so they get a visit of their
/// own.
template <class Kind>
concept IsGeneral = std::is_same_v<Kind, operation::DrawNoise> || std::is_same_v<Kind, operation::Program>;

/// Kernels for a plain box leave out the operations of one that changes.
template <class Kind>
concept IsBuilt = !kIsBoxPlain || !requires {
  Kind::kOfMovingBox;
};

template <class Kind>
concept Prepares = requires(Kind kind, Context context) {
  kind.prepare(context);
};

template <class Kind>
concept Applies = requires(Kind kind, AtomState<double> atom, Context context) {
  kind.apply(atom, true, context);
};

template <class Kind>
concept HasTerms = requires {
  Kind::kSums;
};

/// The most sums of an operation that is not general.
inline constexpr int kMostCommonSums = 3;

}  // namespace lockstep
