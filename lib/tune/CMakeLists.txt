set(sources
  builder.cpp
  opencl_engine.cpp
  schedule_launcher.cpp
  schedule_space.cpp
  searcher.cpp
  session.cpp
  space.cpp
  transform.cpp
  tuned_schedule.cpp
  tuner.cpp
  tuning_file.cpp
  tuning_text.cpp)
if(FFTRIG_HAS_CUDA)
  list(APPEND sources cuda_engine.cpp)
endif()
target_sources(fftrig PRIVATE ${sources})

# This code waits for compilers and devices, so optimising it further would only slow the build.
set_source_files_properties(${sources} TARGET_DIRECTORY fftrig
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
