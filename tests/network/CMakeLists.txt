# Each file runs the program as a user would.
foreach(topic arguments continue dynamics example show tables)
  lockstep_add_pytest(network_${topic} test_network_${topic}.py)
endforeach()
