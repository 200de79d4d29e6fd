fftrig_add_catch_test(fftrig-cases-tests SOURCES cases_test.cpp channel_test.cpp LIBRARIES fftrig-verify)

add_library(fftrig-faulty-opencl MODULE faulty_opencl.cpp)
target_include_directories(fftrig-faulty-opencl PRIVATE ${PROJECT_SOURCE_DIR}/lib/include)
target_link_libraries(fftrig-faulty-opencl PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
fftrig_add_pytest(fftrig-tune-verb-tests test_tune.py
  FFTRIG_TOOL=$<TARGET_FILE:fftrig-tool> FFTRIG_FAULTY_OPENCL=$<TARGET_FILE:fftrig-faulty-opencl>)
fftrig_add_pytest(fftrig-tool-tests test_tool.py
  FFTRIG_TOOL=$<TARGET_FILE:fftrig-tool> FFTRIG_FAULTY_OPENCL=$<TARGET_FILE:fftrig-faulty-opencl>)
fftrig_add_pytest(fftrig-kernel-verb-tests test_kernel_verbs.py
  FFTRIG_TOOL=$<TARGET_FILE:fftrig-tool>
  FFTRIG_BENCH=$<TARGET_FILE:fftrig-bench>
  FFTRIG_HAS_CUDA=$<BOOL:${FFTRIG_HAS_CUDA}>)
fftrig_add_pytest(fftrig-bbfft-commands test_bbfft_commands.py
  FFTRIG_BIN_DIR=$<TARGET_FILE_DIR:bbfft-aot-generate>)

fftrig_add_pytest(fftrig-folder-order-tests test_folder_order.py)
