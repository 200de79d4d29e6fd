#include "verify/device/catalogue.hpp"

#include "verify/device/opencl_device.hpp"
#include "verify/usage_error.hpp"
#ifdef FFTRIG_HAS_CUDA
#include "verify/device/cuda_device.hpp"
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
#include "verify/device/level_zero_device.hpp"
#endif

#include <fftrig/parser.hpp>

#include <algorithm>
#include <array>

namespace fftrig::verify {
namespace {

struct back_end {
    char const* prefix;
    std::vector<device_description> (*list)();
    std::unique_ptr<device> (*open)(std::size_t index);
};

template <typename Device>
constexpr back_end back_end_of(char const* prefix) {
    return {prefix, &Device::list, [](std::size_t index) -> std::unique_ptr<device> {
                return std::make_unique<Device>(index);
            }};
}

constexpr std::array back_ends{
#ifdef FFTRIG_HAS_CUDA
    back_end_of<cuda_device>("cuda:"),
#endif
    back_end_of<opencl_device>("opencl:"),
#ifdef FFTRIG_HAS_LEVEL_ZERO
    back_end_of<level_zero_device>("level-zero:"),
#endif
};

} // namespace

std::vector<device_description> list_devices() {
    std::vector<device_description> all;
    for (auto const& b : back_ends) {
        auto const found = b.list();
        all.insert(all.end(), found.begin(), found.end());
    }
    return all;
}

device_description choose_device(std::string const& id) {
    auto const all = list_devices();
    if (all.empty()) {
        throw usage_error("no device was found; install a GPU driver, or pocl-opencl-icd to run "
                          "on the CPU");
    }
    auto const found = std::find_if(all.begin(), all.end(), [&](auto const& d) {
        return id.empty() ? d.info.type == device_type::gpu : d.id == id;
    });
    if (found != all.end()) {
        return *found;
    }
    if (id.empty()) {
        return all.front();
    }
    std::string message = "--device: there is no device '" + id + "'; choose from";
    for (auto const& d : all) {
        message += "\n  " + d.id + "  " + d.name;
    }
    throw usage_error(message);
}

device_info read_device_info(std::string const& text) {
    try {
        return parse_device_info(text);
    } catch (std::runtime_error const& error) {
        throw usage_error(std::string("--device-info: ") + error.what());
    }
}

std::unique_ptr<device> open_device(std::string const& id) {
    for (auto const& b : back_ends) {
        if (id.starts_with(b.prefix)) {
            try {
                return b.open(std::stoul(id.substr(id.find(':') + 1)));
            } catch (std::out_of_range const&) {
                break;
            }
        }
    }
    throw usage_error("there is no device '" + id + "'");
}

} // namespace fftrig::verify
