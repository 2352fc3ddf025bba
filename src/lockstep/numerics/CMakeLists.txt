lockstep_layer(numerics SOURCES elementary.cpp USES lockstep::reduce)
