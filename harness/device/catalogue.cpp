#include "harness/device/catalogue.hpp"

#include "backends/catalogue.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/parser.hpp>

#include <algorithm>

namespace fftrig::verify {

device_description describe(listed_device const& listed, std::string const& id) {
    device_properties const& p = listed.properties;
    return {id,
            listed.name,
            listed.driver,
            p.info,
            p.memory_bytes,
            p.max_allocation_bytes,
            listed.cache_bytes,
            p.has_double};
}

std::vector<device_description> list_devices() {
    std::vector<device_description> all;
    for (back_end const& b : back_ends()) {
        for (std::size_t i = 0; listed_device const& each : b.list()) {
            all.push_back(describe(each, b.name + (':' + std::to_string(i++))));
        }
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

} // namespace fftrig::verify
