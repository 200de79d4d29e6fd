#include "harness/device/catalogue.hpp"
#include "harness/tool/verbs.hpp"
#include "harness/usage_error.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace fftrig::verify {

int run_devices(bool as_json) {
    auto const devices = list_devices();
    // With none, scripts get an empty list, and people the advice that this throws.
    std::string const default_id = devices.empty() && as_json ? "" : choose_device("").id;

    if (!as_json) {
        for (auto const& d : devices) {
            fmt::print("{}  {}{}\n  driver       {}\n  memory       {} MiB, cache {} KiB\n"
                       "  device_info  {}\n",
                       d.id, d.name, d.id == default_id ? "  (default)" : "", d.driver,
                       d.memory_bytes >> 20, d.cache_bytes >> 10, d.info.to_string());
        }
        return exit_fine;
    }
    using json = nlohmann::ordered_json;
    json list = json::array();
    for (auto const& d : devices) {
        list.push_back({{"id", d.id},
                        {"name", d.name},
                        {"driver", d.driver},
                        {"type", d.type_name()},
                        {"device_info", d.info.to_string()},
                        {"memory_bytes", d.memory_bytes},
                        {"cache_bytes", d.cache_bytes},
                        {"default", d.id == default_id}});
    }
    fmt::print("{}\n", json{{"devices", list}}.dump(2, ' ', false, json::error_handler_t::replace));
    return exit_fine;
}

} // namespace fftrig::verify
