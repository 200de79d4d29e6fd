# Install rules, in the components `library`, `bbfft` and `command`. Every path in an installed
# file is relative to the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/fftrig)

get_property(parts GLOBAL PROPERTY FFTRIG_PARTS)
install(TARGETS fftrig fftrig-c ${parts} EXPORT fftrig-targets COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/lib/include/ TYPE INCLUDE COMPONENT library)
# Builds that link the static library by its path know it under this name.
if(NOT BUILD_SHARED_LIBS AND NOT SKBUILD)
  file(CREATE_LINK libfftrig++.a ${CMAKE_CURRENT_BINARY_DIR}/libfftrig.a SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libfftrig.a TYPE LIB COMPONENT library)
endif()
set(fortran_dir ${CMAKE_INSTALL_INCLUDEDIR}/fftrig/fortran)
install(FILES ${PROJECT_SOURCE_DIR}/lib/fortran/fftrig.f90 DESTINATION ${fortran_dir} COMPONENT library)
if(TARGET fftrig-fortran)
  install(TARGETS fftrig-fortran COMPONENT library)
  install(FILES ${PROJECT_BINARY_DIR}/lib/fftrig-modules/fftrig.mod
    DESTINATION ${fortran_dir} COMPONENT library)
  set(fortran_flag -lfftrig-fortran)
endif()
install(EXPORT fftrig-targets NAMESPACE fftrig:: DESTINATION ${package_dir} COMPONENT library)
file(RELATIVE_PATH bin_from_package
  ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/fftrig ${CMAKE_INSTALL_FULL_BINDIR})
file(RELATIVE_PATH includes_from_package
  ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/fftrig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(fftrig-config.cmake.in fftrig-config.cmake @ONLY)
write_basic_package_version_file(fftrig-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${CMAKE_CURRENT_BINARY_DIR}/fftrig-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/fftrig-config-version.cmake
  ${PROJECT_SOURCE_DIR}/cmake/AotKernels.cmake
  ${PROJECT_SOURCE_DIR}/cmake/FortranModule.cmake
  ${PROJECT_SOURCE_DIR}/cmake/LevelZero.cmake
  ${PROJECT_SOURCE_DIR}/cmake/Sycl.cmake
  DESTINATION ${package_dir} COMPONENT library)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC COMPONENT library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC COMPONENT library)

file(RELATIVE_PATH includes_from_pc
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_property(definitions TARGET fftrig PROPERTY INTERFACE_COMPILE_DEFINITIONS)
list(TRANSFORM definitions PREPEND -D)
list(JOIN definitions " " definitions)
if(FFTRIG_HAS_OPENCL)
  set(opencl_flag -lOpenCL)
endif()
configure_file(fftrig.pc.in fftrig.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/fftrig.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)

install(TARGETS fftrig-bbfft EXPORT fftrig-targets)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/compat/include/ TYPE INCLUDE COMPONENT bbfft)
set(bbfft_packages bbfft-opencl bbfft-aot-generate)
if(FFTRIG_HAS_LEVEL_ZERO)
  list(APPEND bbfft_packages bbfft-level-zero)
endif()
if(FFTRIG_HAS_SYCL)
  list(APPEND bbfft_packages bbfft-sycl)
endif()
foreach(package IN LISTS bbfft_packages)
  install(FILES bbfft-config.cmake RENAME ${package}-config.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/${package} COMPONENT bbfft)
endforeach()

if(FFTRIG_BUILD_HARNESS)
  file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  # The link path finds a CUDA toolkit that the dynamic loader does not know of.
  set_target_properties(fftrig-tool fftrig-bench ${FFTRIG_BBFFT_PROGRAMS} PROPERTIES
    INSTALL_RPATH $ORIGIN/${lib_from_bin} INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS fftrig-tool fftrig-bench COMPONENT command)
  install(TARGETS ${FFTRIG_BBFFT_PROGRAMS} COMPONENT bbfft)

  # A wheel has the Python package and its entry point already.
  if(NOT SKBUILD)
    set(scripts_dir ${CMAKE_INSTALL_DATADIR}/fftrig)
    file(RELATIVE_PATH scripts ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/fftrig)
    set(scripts "$FFTRIG_BIN_DIR/${scripts}")
    configure_file(${PROJECT_SOURCE_DIR}/scripts/launcher.in fftrig @ONLY)
    install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/fftrig TYPE BIN COMPONENT command)
    install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/find-python
      DESTINATION ${scripts_dir} COMPONENT command)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/scripts/fftrig
      DESTINATION ${scripts_dir} COMPONENT command PATTERN __pycache__ EXCLUDE)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(Debian.cmake)
endif()

if(FFTRIG_BUILD_HARNESS AND FFTRIG_BUILD_TESTS)
  fftrig_add_pytest(fftrig-install-tests tests/test_install.py
    FFTRIG_BUILD_DIR=${PROJECT_BINARY_DIR})
  fftrig_add_pytest(fftrig-language-tests tests/test_languages.py
    FFTRIG_BUILD_DIR=${PROJECT_BINARY_DIR})
  fftrig_add_pytest(fftrig-manual-code-tests tests/test_manual_code.py
    FFTRIG_BUILD_DIR=${PROJECT_BINARY_DIR})
  fftrig_add_pytest(fftrig-release-0.1-tests tests/release-0.1
    FFTRIG_BUILD_DIR=${PROJECT_BINARY_DIR})
  if(FFTRIG_HAS_SYCL)
    fftrig_add_pytest(fftrig-sycl-install-tests tests/test_sycl.py
      FFTRIG_BUILD_DIR=${PROJECT_BINARY_DIR} DPCPP=${FFTRIG_SYCL_INCLUDE_DIR}/../bin/icpx)
  endif()
endif()
