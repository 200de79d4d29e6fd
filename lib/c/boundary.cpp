#include "c/boundary.hpp"

#include "fftrig/bad_configuration.hpp"

#include <pthread.h>

#include <atomic>

namespace fftrig::c {

namespace {

std::atomic<bool> was_forked = false;
thread_local std::string last_error;

fftrig_status with_message(fftrig_status status, char const* message) noexcept {
    try {
        last_error = message;
    } catch (std::bad_alloc const&) {
        last_error.clear();
    }
    return status;
}

} // namespace

void note_use_of_drivers() {
    [[maybe_unused]] static int const once =
        pthread_atfork(nullptr, nullptr, [] { was_forked = true; });
}

bool is_forked_child() {
    return was_forked;
}

fftrig_status status_of_exception() noexcept {
    try {
        throw;
    } catch (failure const& error) {
        return with_message(error.status, error.what());
    } catch (bad_configuration const& error) {
        return with_message(FFTRIG_BAD_TRANSFORM, error.what());
    } catch (std::logic_error const& error) {
        return with_message(FFTRIG_BAD_ARGUMENT, error.what());
    } catch (std::bad_alloc const&) {
        return with_message(FFTRIG_OUT_OF_MEMORY, "the host is out of memory");
    } catch (std::exception const& error) {
        return with_message(FFTRIG_FAILURE, error.what());
    } catch (...) {
        return with_message(FFTRIG_FAILURE, "a driver threw an unknown exception");
    }
}

} // namespace fftrig::c

char const* fftrig_last_error() {
    return fftrig::c::last_error.c_str();
}

char const* fftrig_version() {
    return FFTRIG_VERSION;
}
