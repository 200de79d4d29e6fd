# Tests that need no device. They may use the library's inner headers.
find_library(FFTW_LONG_DOUBLE_LIBRARY fftw3l REQUIRED)

add_library(fftrig_simulation STATIC
  definitions.cpp interpreter.cpp ptx_interpreter.cpp random_problems.cpp simulation.cpp
  ${PROJECT_SOURCE_DIR}/harness/cases/random_kinds.cpp)
target_include_directories(fftrig_simulation PRIVATE ${PROJECT_SOURCE_DIR})
# The interpreters set the pace of the tests, also in a build that optimises nothing else.
target_compile_options(fftrig_simulation PRIVATE -O2)
target_link_libraries(fftrig_simulation PUBLIC fftrig::fftrig fftrig-inner PRIVATE ${FFTW_LONG_DOUBLE_LIBRARY})

# Two programs of about the same length, which can run side by side.
fftrig_add_catch_test(fftrig-planner-tests
  SOURCES planner_test.cpp work_class_test.cpp
  LIBRARIES fftrig_simulation)
fftrig_add_catch_test(fftrig-library-tests
  SOURCES core_test.cpp cuda_source_test.cpp kept_plans_test.cpp kinds_test.cpp replay_test.cpp
    resampling_test.cpp spec_test.cpp
  LIBRARIES fftrig_simulation)
if(FFTRIG_HAS_CUDA)
  find_file(FFTRIG_CUDA_TYPEDEFS cudaTypedefs.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
  target_sources(fftrig-library-tests PRIVATE cuda_driver_test.cpp)
  target_compile_definitions(fftrig-library-tests
    PRIVATE FFTRIG_CUDA_TYPEDEFS="${FFTRIG_CUDA_TYPEDEFS}")
endif()

add_subdirectory(caches)
