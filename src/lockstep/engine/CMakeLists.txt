lockstep_layer(engine USES lockstep_backend)
