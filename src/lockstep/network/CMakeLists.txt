lockstep_layer(network
  SOURCES bead_table.cpp example.cpp network.cpp output_files.cpp run.cpp settings.cpp shell_script.cpp show.cpp
          springs.cpp table_conversion.cpp table_row.cpp
  USES lockstep_engine lockstep_io lockstep::fmt)
