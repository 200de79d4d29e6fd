# Tests that need no device. They may use the library's inner headers.
find_library(FFTW_LONG_DOUBLE_LIBRARY fftw3l REQUIRED)

add_library(fftrig_simulation STATIC interpreter.cpp ptx_interpreter.cpp simulation.cpp)
target_include_directories(fftrig_simulation PUBLIC ..)
target_link_libraries(fftrig_simulation PUBLIC fftrig::fftrig PRIVATE ${FFTW_LONG_DOUBLE_LIBRARY})

fftrig_add_catch_test(fftrig-library-tests
  SOURCES core_test.cpp cuda_source_test.cpp planner_test.cpp
  LIBRARIES fftrig_simulation)

add_subdirectory(caches)
