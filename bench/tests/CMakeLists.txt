fftrig_add_catch_test(fftrig-adapter-tests
  SOURCES layouts_test.cpp measuring_test.cpp
    ../adapters/cufft_layout.cpp ../adapters/vkfft_layout.cpp
  LIBRARIES fftrig-bench-core)

add_executable(fftrig-faulty-bench faulty_bench.cpp)
target_link_libraries(fftrig-faulty-bench PRIVATE fftrig-bench-core)
set_target_properties(fftrig-faulty-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(fftrig-faulty-adapter MODULE faulty_adapter.cpp)
target_include_directories(fftrig-faulty-adapter PRIVATE ${PROJECT_SOURCE_DIR} ../adapters/include)
target_link_libraries(fftrig-faulty-adapter PRIVATE FFTW::single)

find_file(FFTRIG_COMPARE_PY compare.py PATH_SUFFIXES share/benchmark share/googlebenchmark/tools
  DOC "Google Benchmark's compare.py")
set(programs
  FFTRIG_BENCH=$<TARGET_FILE:fftrig-bench>
  FFTRIG_FAULTY_ADAPTER=$<TARGET_FILE:fftrig-faulty-adapter>)
fftrig_add_pytest(fftrig-sweep-tests test_sweep.py ${programs}
  FFTRIG_FAULTY_BENCH=$<TARGET_FILE:fftrig-faulty-bench>
  FFTRIG_COMPARE_PY=${FFTRIG_COMPARE_PY})
fftrig_add_pytest(fftrig-plug-in-tests test_plug_ins.py ${programs})
fftrig_add_pytest(fftrig-python-adapter-tests test_python_adapters.py ${programs})
