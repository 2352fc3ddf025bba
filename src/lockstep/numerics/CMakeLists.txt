lockstep_layer(numerics SOURCES curves.cpp elementary.cpp expression.cpp USES lockstep::reduce)
