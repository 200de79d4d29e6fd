#include "backends/catalogue.hpp"
#include "c/handles.hpp"
#include "fftrig/disk_cache.hpp"
#include "fftrig/tune/tuning_file.hpp"
#include "offline/aot.hpp"

#include <cstdlib>

namespace fftrig::c {

namespace {

/// A back end is asked only if no better one has a GPU, since listing starts its drivers.
std::shared_ptr<session> open_session(std::string const& wanted) {
    std::vector<std::pair<std::string, listed_device>> others;
    for (back_end const& each : back_ends()) {
        if (!wanted.empty() && !wanted.starts_with(each.name)) {
            continue;
        }
        for (std::size_t number = 0; listed_device const& listed : each.list()) {
            std::string const name = concat(each.name, ':', number++);
            if (wanted.empty() ? listed.properties.info.type == device_type::gpu : name == wanted) {
                return std::make_shared<session>(name, listed.open(false));
            }
            others.emplace_back(name, listed);
        }
    }
    if (!wanted.empty()) {
        throw failure(FFTRIG_NO_DEVICE,
                      concat("there is no device '", wanted, "'; `fftrig devices` lists them"));
    }
    if (others.empty()) {
        throw failure(
            FFTRIG_NO_DEVICE,
            "no device was found; install a GPU driver, or pocl-opencl-icd to run on the CPU");
    }
    return std::make_shared<session>(others.front().first, others.front().second.open(false));
}

void add_cache(fftrig_device device, std::shared_ptr<jit_cache> cache) {
    std::lock_guard const lock(device->mutex);
    device->caches.push_back(std::move(cache));
}

void copy_and_wait(fftrig_device device, void const* buffer, void const* host, std::size_t bytes,
                   bool uploads) {
    session& on = *required(device, "device")->session;
    if (bytes == 0) {
        return;
    }
    device_pointer const there = on.pointer(required(buffer, "buffer"));
    device_pointer const here = at_address(required(host, "host"));
    if (u64 const room = on.dev()->locate(there, bytes).bytes; room < bytes) {
        throw std::invalid_argument(concat("the buffer has ", room, " bytes, and not ", bytes));
    }
    on.on_queue(nullptr, [&](queue& q) {
        q.copy(uploads ? there : here, uploads ? here : there, bytes);
        q.finish();
    });
}

} // namespace

device_memory session::allocate(std::size_t bytes, memory_kind kind) const {
    device_memory memory = bytes <= device_->properties().max_allocation_bytes
                               ? device_->allocate(std::max<std::size_t>(bytes, 1), kind)
                               : device_memory();
    if (!memory) {
        throw failure(FFTRIG_OUT_OF_MEMORY,
                      concat(name_, " has no ", bytes, " bytes of free memory"));
    }
    return memory;
}

} // namespace fftrig::c

using fftrig::c::guarded;
using fftrig::c::required;

fftrig_status fftrig_device_open(fftrig_device* device, char const* name) {
    return guarded([&] {
        *required(device, "device") = nullptr;
        fftrig::c::note_use_of_drivers();
        char const* const wanted = name != nullptr ? name : std::getenv("FFTRIG_DEVICE");
        *device = new fftrig_device_s{fftrig::c::open_session(wanted != nullptr ? wanted : "")};
    });
}

fftrig_status fftrig_device_wrap(fftrig_device* device, char const* back_end, void* context,
                                 void* native_device) {
    return guarded([&] {
        *required(device, "device") = nullptr;
        std::string const name = required(back_end, "back_end");
        auto const all = fftrig::back_ends();
        auto const found = std::ranges::find(all, name, &fftrig::back_end::name);
        if (found == all.end()) {
            throw fftrig::c::failure(FFTRIG_NO_DEVICE, "this build has no back end '" + name + "'");
        }
        if (name != "cuda") {
            required(context, "context");
            required(native_device, "native_device");
        }
        fftrig::c::note_use_of_drivers();
        *device = new fftrig_device_s{
            std::make_shared<fftrig::c::session>(name, found->wrap(context, native_device))};
    });
}

void fftrig_device_close(fftrig_device device) {
    if (!fftrig::c::is_forked_child()) {
        delete device;
    }
}

char const* fftrig_device_name(fftrig_device device) {
    return device != nullptr ? device->session->name().c_str() : "";
}

fftrig_status fftrig_device_add_bundle(fftrig_device device, void const* bundle, size_t bytes) {
    return guarded([&] {
        auto const cache = std::make_shared<fftrig::aot_cache>();
        cache->register_module(fftrig::load_aot_bundle(
            {static_cast<std::uint8_t const*>(required(bundle, "bundle")), bytes},
            *required(device, "device")->session->dev()));
        fftrig::c::add_cache(device, cache);
    });
}

fftrig_status fftrig_device_add_cache(fftrig_device device, char const* folder, int read_only) {
    return guarded([&] {
        auto options = fftrig::disk_cache_options::from_environment();
        options.read_only = read_only != 0;
        fftrig::c::add_cache(required(device, "device"), std::make_shared<fftrig::disk_cache>(
                                                             required(folder, "folder"), options));
    });
}

fftrig_status fftrig_device_set_tuning(fftrig_device device, char const* path) {
    return guarded([&] {
        auto const file = std::make_shared<fftrig::tune::tuning_file>(
            fftrig::tune::tuning_file::load(required(path, "path")));
        std::lock_guard const lock(required(device, "device")->mutex);
        device->tuning = file;
    });
}

fftrig_status fftrig_allocate(fftrig_device device, void** buffer, size_t bytes) {
    return guarded([&] {
        *required(buffer, "buffer") = nullptr;
        auto const memory =
            required(device, "device")->session->allocate(bytes, fftrig::memory_kind::plain);
        std::lock_guard const lock(device->mutex);
        device->buffers[memory.get().value] = memory;
        *buffer = memory.get().value;
    });
}

fftrig_status fftrig_free(fftrig_device device, void* buffer) {
    return guarded([&] {
        std::lock_guard const lock(required(device, "device")->mutex);
        if (buffer != nullptr && device->buffers.erase(buffer) == 0) {
            throw std::invalid_argument("the buffer is not one of fftrig_allocate on this device");
        }
    });
}

fftrig_status fftrig_upload(fftrig_device device, void* buffer, void const* host, size_t bytes) {
    return guarded([&] { fftrig::c::copy_and_wait(device, buffer, host, bytes, true); });
}

fftrig_status fftrig_download(fftrig_device device, void* host, void const* buffer, size_t bytes) {
    return guarded([&] { fftrig::c::copy_and_wait(device, buffer, host, bytes, false); });
}

fftrig_status fftrig_finish(fftrig_device device, void* queue) {
    return guarded([&] {
        required(device, "device")->session->on_queue(queue, [](fftrig::queue& q) { q.finish(); });
    });
}
