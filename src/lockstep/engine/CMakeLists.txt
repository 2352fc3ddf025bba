lockstep_layer(engine USES lockstep_parallel)
# Its time goes into the back ends, so optimising it further only slows the build.
target_compile_options(lockstep_engine PRIVATE $<$<CONFIG:Release>:-O2>)
