# The launcher looks for Python each time it starts, so libraries installed later need no new build.
set(scripts ${CMAKE_CURRENT_SOURCE_DIR})
configure_file(launcher.in ${PROJECT_BINARY_DIR}/bin/fftrig @ONLY)

execute_process(
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/find-python
  OUTPUT_VARIABLE python
  OUTPUT_STRIP_TRAILING_WHITESPACE
  RESULT_VARIABLE python_is_missing)
if(python_is_missing)
  message(WARNING
    "The fftrig command needs Python 3.11 or later with numpy, scipy, matplotlib, jinja2, rich and "
    "beautifulsoup4. Run scripts/setup to install them, or set FFTRIG_PYTHON to a Python "
    "that has them.")
else()
  message(STATUS "fftrig: Python: ${python}")
endif()
