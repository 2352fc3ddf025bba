"""Times the engine on the benchmark inputs. Run it as scripts/benchmark."""
