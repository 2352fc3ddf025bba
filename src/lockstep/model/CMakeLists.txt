lockstep_layer(model USES lockstep_physics lockstep::reduce lockstep::fmt)
