# Installed under the name of each of bbfft's packages, so that its users' CMake files work too.
include(CMakeFindDependencyMacro)
set(bbfft_package ${CMAKE_FIND_PACKAGE_NAME})
find_dependency(fftrig CONFIG PATHS ${CMAKE_CURRENT_LIST_DIR}/../fftrig NO_DEFAULT_PATH)
if(NOT TARGET bbfft::${bbfft_package})
  add_library(bbfft::${bbfft_package} INTERFACE IMPORTED)
  target_link_libraries(bbfft::${bbfft_package} INTERFACE fftrig::bbfft)
endif()
unset(bbfft_package)
