fftrig_add_catch_test(fftrig-bbfft-tests
  SOURCES names_test.cpp tensor_indexer_test.cpp LIBRARIES fftrig::bbfft)

add_executable(fftrig-bbfft-program opencl_program.cpp)
set_target_properties(fftrig-bbfft-program PROPERTIES CXX_STANDARD 17)
target_compile_options(fftrig-bbfft-program PRIVATE -O0)
target_compile_definitions(fftrig-bbfft-program PRIVATE FFTRIG_BBFFT_OWN_NAMESPACE)
target_link_libraries(fftrig-bbfft-program PRIVATE fftrig::bbfft)
add_test(NAME fftrig-bbfft-program COMMAND fftrig-bbfft-program)
set_tests_properties(fftrig-bbfft-program PROPERTIES LABELS device)
