// Built twice. In the whole library this reference draws the file services in, and in the core
// alone it finds them only if the program links them.

#include "runtime/environment_files.hpp"

#ifdef FFTRIG_CORE_ALONE
#pragma weak fftrig_file_services
#endif

fftrig::file_services const* fftrig::linked_file_services() {
    return &fftrig_file_services;
}
