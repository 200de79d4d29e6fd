fftrig_add_catch_test(fftrig-adapter-tests
  SOURCES layouts_test.cpp measuring_test.cpp LIBRARIES fftrig-bench-core)

add_executable(fftrig-faulty-bench faulty_bench.cpp)
target_link_libraries(fftrig-faulty-bench PRIVATE fftrig-bench-core)
set_target_properties(fftrig-faulty-bench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_file(FFTRIG_COMPARE_PY compare.py PATH_SUFFIXES share/benchmark share/googlebenchmark/tools
  DOC "Google Benchmark's compare.py")
fftrig_add_pytest(fftrig-sweep-tests test_sweep.py
  FFTRIG_BENCH=$<TARGET_FILE:fftrig-bench>
  FFTRIG_FAULTY_BENCH=$<TARGET_FILE:fftrig-faulty-bench>
  FFTRIG_COMPARE_PY=${FFTRIG_COMPARE_PY})
