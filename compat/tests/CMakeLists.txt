fftrig_add_catch_test(fftrig-indexer-tests SOURCES tensor_indexer_test.cpp LIBRARIES fftrig::bbfft)

add_executable(fftrig-bbfft-program opencl_program.cpp)
set_target_properties(fftrig-bbfft-program PROPERTIES CXX_STANDARD 17)
target_compile_options(fftrig-bbfft-program PRIVATE -O0)
target_link_libraries(fftrig-bbfft-program PRIVATE fftrig::bbfft)
add_test(NAME fftrig-bbfft-program COMMAND fftrig-bbfft-program)
set_tests_properties(fftrig-bbfft-program PROPERTIES LABELS device)

fftrig_add_pytest(fftrig-bbfft-commands test_commands.py
  FFTRIG_BIN_DIR=$<TARGET_FILE_DIR:bbfft-aot-generate>)
