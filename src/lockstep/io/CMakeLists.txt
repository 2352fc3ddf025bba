find_package(Threads REQUIRED)

lockstep_layer(io
  SOURCES atom_columns.cpp data_reader.cpp data_writer.cpp dump_writer.cpp file_places.cpp log.cpp number_format.cpp
          text.cpp
  USES lockstep_model Threads::Threads)
