# fftrig needs only the headers, and opens the loader at run time. Programs for bbfft expect to be
# linked to the loader.
find_path(FFTRIG_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h)
find_library(FFTRIG_LEVEL_ZERO_LIBRARY ze_loader)
