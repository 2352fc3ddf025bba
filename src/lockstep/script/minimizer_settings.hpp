#pragma once

namespace lockstep::script {

/// What `min_style` and `min_modify` set.
struct MinimizerSettings {};

}  // namespace lockstep::script
