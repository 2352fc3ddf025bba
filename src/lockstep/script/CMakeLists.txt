lockstep_layer(script USES lockstep_engine lockstep_io lockstep_picture)
# Most of it runs once for each line of a script, so optimising it further only slows the build.
target_compile_options(lockstep_script PRIVATE $<$<CONFIG:Release>:-O1>)
lockstep_precompile_headers(lockstep_script)
target_compile_definitions(lockstep_script PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
