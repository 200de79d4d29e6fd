#include "backends/level_zero/ocloc.hpp"

#include "core/text.hpp"
#include "runtime/shared_library.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <span>
#include <stdexcept>

namespace fftrig::ze {

namespace {

using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

// Declared here, so that building does not need Intel's driver, whose package has the header.
// After the command line come the sources, the headers and the outputs.
using invoke_function = int (*)(unsigned, char const**, uint32_t, uint8_t const**, uint64_t const*,
                                char const**, uint32_t, uint8_t const**, uint64_t const*,
                                char const**, uint32_t*, uint8_t***, uint64_t**, char***);
using free_function = int (*)(uint32_t*, uint8_t***, uint64_t**, char***);

shared_library const& library() {
    static shared_library const loaded({"libocloc.so", "libocloc_legacy1.so"});
    return loaded;
}

/// The files that a run would have written.
struct outputs {
    outputs() = default;
    outputs(outputs const&) = delete;
    outputs& operator=(outputs const&) = delete;
    ~outputs() { library().find<free_function>("oclocFreeOutput")(&count, &data, &sizes, &names); }

    [[nodiscard]] std::span<uint8_t const>
    ending_in(std::initializer_list<std::string_view> suffixes) const {
        for (std::string_view const suffix : suffixes) {
            for (uint32_t i = 0; i < count; ++i) {
                if (std::string_view(names[i]).ends_with(suffix)) {
                    return {data[i], sizes[i]};
                }
            }
        }
        return {};
    }

    uint32_t count = 0;
    uint8_t** data = nullptr;
    uint64_t* sizes = nullptr;
    char** names = nullptr;
};

} // namespace

std::string family_of(std::string const& device_type) {
    // From the device list of Intel's compute runtime.
    constexpr std::array pvc = {0x0b69UL, 0x0b6eUL, 0x0bd0UL, 0x0bd4UL, 0x0bd5UL, 0x0bd6UL,
                                0x0bd7UL, 0x0bd8UL, 0x0bd9UL, 0x0bdaUL, 0x0bdbUL};
    char* end = nullptr;
    unsigned long const id = std::strtoul(device_type.c_str(), &end, 0);
    return *end == '\0' && std::ranges::count(pvc, id) != 0 ? "pvc" : device_type;
}

bool has_ocloc() {
    return static_cast<bool>(library());
}

std::vector<uint8_t> run_ocloc(std::string const& source, std::vector<std::string> const& arguments,
                               std::initializer_list<std::string_view> suffixes) {
    if (!has_ocloc()) {
        throw std::runtime_error("native code for an Intel GPU needs libocloc.so, which is in "
                                 "Debian's intel-opencl-icd");
    }
    char const* name = "kernels.cl";
    std::vector<char const*> words = {"ocloc", "compile", "-file", name};
    for (std::string const& argument : arguments) {
        words.push_back(argument.c_str());
    }
    auto const* text = reinterpret_cast<uint8_t const*>(source.c_str());
    uint64_t const size = source.size() + 1;

    // Each run replaces the process's handlers for crashes, and then puts them back.
    static std::mutex one_at_a_time;
    std::lock_guard const lock(one_at_a_time);
    outputs made;
    int const status = library().find<invoke_function>("oclocInvoke")(
        static_cast<unsigned>(words.size()), words.data(), 1, &text, &size, &name, 0, nullptr,
        nullptr, nullptr, &made.count, &made.data, &made.sizes, &made.names);
    auto const binary = made.ending_in(suffixes);
    if (status != 0 || binary.empty()) {
        auto const log = made.ending_in({".log"});
        throw std::runtime_error(concat("the kernel does not compile (ocloc, status ", status,
                                        "):\n", std::string(log.begin(), log.end()).c_str()));
    }
    return {binary.begin(), binary.end()};
}

} // namespace fftrig::ze
