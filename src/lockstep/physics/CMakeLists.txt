lockstep_layer(physics USES lockstep_numerics)
