lockstep_layer(model USES lockstep_physics lockstep::reduce fmt::fmt)
