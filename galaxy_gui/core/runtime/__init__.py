"""What the engine needs of the machine: threads, processes, memory, files and compiled code."""
