set(sources
  builder.cpp
  opencl_engine.cpp
  profiler.cpp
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
  # Headers only: CUPTI is loaded at run time. It has had the range profiler since CUDA 12.6.
  find_path(FFTRIG_CUPTI_INCLUDE_DIR cupti_range_profiler.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
  if(FFTRIG_CUPTI_INCLUDE_DIR)
    list(APPEND sources cupti_counters.cpp)
    set_source_files_properties(cuda_engine.cpp cupti_counters.cpp TARGET_DIRECTORY fftrig
      PROPERTIES COMPILE_DEFINITIONS FFTRIG_CUPTI_PATH="${CUDA_cupti_LIBRARY}")
    target_include_directories(fftrig SYSTEM PRIVATE ${FFTRIG_CUPTI_INCLUDE_DIR})
  endif()
endif()
if(FFTRIG_HAS_LEVEL_ZERO)
  list(APPEND sources level_zero_engine.cpp)
endif()
target_sources(fftrig PRIVATE ${sources})
