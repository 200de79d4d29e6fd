fftrig_add_catch_test(fftrig-foreign-layout-tests
  SOURCES foreign_layout_test.cpp ../foreign_layout.cpp
  LIBRARIES fftrig::fftrig fftrig-inner FFTW::double)

fftrig_add_pytest(fftrig-record-tests test_record.py FFTRIG_BIN_DIR=$<TARGET_FILE_DIR:fftrig-tool>)
fftrig_add_pytest(fftrig-accelerate-tests test_cufft.py FFTRIG_BIN_DIR=$<TARGET_FILE_DIR:fftrig-tool>
  FFTRIG_CUFFT_INCLUDE_DIR=${FFTRIG_CUFFT_INCLUDE_DIR})
