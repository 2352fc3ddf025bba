lockstep_add_pytest(kills)
