#include "bench/libraries/roster.hpp"

#include <cstdlib>

namespace fftrig::bench {
namespace {

constexpr char const* roster_variable = "FFTRIG_BENCH_PLUG_INS";

/// As the bytes of CBOR, because a path or a message need not be UTF-8.
std::string encoded(roster const& plug_ins) {
    return verify::message(verify::message::to_cbor(plug_ins)).dump();
}

} // namespace

std::filesystem::path adapter_folder() {
    return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() /
           "libexec/fftrig";
}

void publish(roster const& plug_ins) {
    setenv(roster_variable, encoded(plug_ins).c_str(), 1);
}

verify::worker_options with_roster(verify::worker_options options, roster const& plug_ins) {
    options.environment[roster_variable] = encoded(plug_ins);
    return options;
}

roster published_roster() {
    char const* const text = std::getenv(roster_variable);
    if (text == nullptr) {
        return {};
    }
    return verify::message::from_cbor(
        verify::message::parse(text).get<std::vector<std::uint8_t>>());
}

void move_into_python_if_needed(std::span<char*> arguments) {
    for (plug_in const& p : published_roster()) {
        if (p.is_python() && p.fault.empty()) {
            std::vector<std::string> command{p.python, "-B", adapter_folder() / "python/host.py"};
            command.insert(command.end(), arguments.begin(), arguments.end());
            std::error_code const error = verify::become(command);
            throw std::runtime_error(p.python + ": " + error.message() +
                                     "; set FFTRIG_PYTHON to a Python");
        }
    }
}

} // namespace fftrig::bench
