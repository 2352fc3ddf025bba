# The Python package: python/lockstep with the module lockstep._core. Without the module it still serves `lockstep plot`.
set(package ${PROJECT_SOURCE_DIR}/python/lockstep)
set(staged ${PROJECT_BINARY_DIR}/python/lockstep)

# With <build>/python on PYTHONPATH, the package can be used and edited in place.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${package} ${package}/[a-z]* ${package}/_[a-z]* ${package}/*.py)
file(MAKE_DIRECTORY ${staged})
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${package}/${entry} ${staged}/${entry} SYMBOLIC)
endforeach()

# A wheel has the package at its root, and pip moves its scripts to the environment's bin folder.
if(NOT DEFINED SKBUILD_SCRIPTS_DIR)
  set(SKBUILD_SCRIPTS_DIR ../scripts)
endif()
install(TARGETS lockstep DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel EXCLUDE_FROM_ALL)
install(DIRECTORY ${package} DESTINATION . COMPONENT wheel EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${package} DESTINATION lib/lockstep/python COMPONENT python PATTERN __pycache__ EXCLUDE)
