#include "bench/libraries/selection.hpp"

#include "bench/libraries/inspection.hpp"
#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace fftrig::bench {
namespace {

using verify::usage_error;

struct built_in {
    std::string_view name;
    char const* file;
    std::string_view back_end; ///< Empty if it runs beside any device.
};

constexpr std::array built_ins{
    built_in{"fftw", "fftw.so", ""},
    built_in{"cufft", "cufft.so", "cuda"},
    built_in{"vkfft", "vkfft-cuda.so", "cuda"},
    built_in{"vkfft", "vkfft-opencl.so", "opencl"},
    built_in{"clfft", "clfft.so", "opencl"},
    built_in{"numpy", "python/numpy_adapter.py", ""},
    built_in{"scipy", "python/scipy_adapter.py", ""},
    built_in{"ducc0", "python/ducc0_adapter.py", ""},
    built_in{"mkl", "python/mkl_adapter.py", ""},
    built_in{"torch", "python/torch_adapter.py", ""},
    built_in{"cupy", "python/cupy_adapter.py", "cuda"},
};

roster built_ins_for(verify::device_description const& dev) {
    roster found;
    for (built_in const& b : built_ins) {
        auto const file = adapter_folder() / b.file;
        if ((b.back_end.empty() || b.back_end == dev.back_end()) && exists(file)) {
            found.push_back({.name = std::string(b.name),
                             .adapter = std::string(b.name),
                             .file = file,
                             .device_back_end = dev.back_end(),
                             .is_built_in = true});
        }
    }
    return found;
}

/// A name becomes part of benchmark names and of file names.
void check_name(std::string const& name, std::string const& word) {
    constexpr std::size_t longest_name = 32;
    if (name.empty() || name.size() > longest_name || name.front() == '.' ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.+") != std::string::npos) {
        throw usage_error(fmt::format("--library: in {}, the name must be 1 to {} of a-z, 0-9 and "
                                      "_-.+; write e.g. mine=./mine.so",
                                      in_quotes(word), longest_name));
    }
    if (name == "fftrig" || name == "override" || name == "copy") {
        throw usage_error(fmt::format("--library: the name {} is taken", in_quotes(name)));
    }
}

/// A shell leaves the ~ in a list as it is.
std::filesystem::path path_of(std::string const& text) {
    char const* const home = std::getenv("HOME");
    return std::filesystem::absolute(home && text.starts_with("~/") ? home + text.substr(1) : text);
}

/// The built-in adapter that can load the file, if it is a peer's own library.
std::string_view adapter_for(std::string const& file_name) {
    if (file_name.starts_with("libfftw3.so") || file_name.starts_with("libfftw3f.so")) {
        return "fftw";
    }
    return file_name.starts_with("libcufft.so") ? "cufft" : "";
}

/// From NAME=PATH.
plug_in named_by_user(std::string const& word, roster const& available,
                      verify::device_description const& dev) {
    std::size_t const equals = word.find('=');
    std::string const name = lower_case(word.substr(0, equals));
    check_name(name, word);
    if (equals + 1 == word.size()) {
        throw usage_error(
            fmt::format("--library: {} ends where a file should follow", in_quotes(word)));
    }
    auto const path = path_of(word.substr(equals + 1));
    plug_in p{name, path.filename(), path, dev.back_end()};
    if (std::error_code unreadable; !is_regular_file(path, unreadable)) {
        p.fault = p.file + ": no such file";
    } else if (auto const adapter = adapter_for(p.adapter); !adapter.empty()) {
        auto const found = std::ranges::find(available, adapter, &plug_in::name);
        if (found == available.end()) {
            p.fault = fmt::format("{} is not in this build for {}", adapter, dev.id);
        } else {
            p = *found;
            p.name = name;
            p.peer_file = path;
        }
    }
    return p;
}

[[noreturn]] void refuse_name(std::string const& word, std::vector<library> const& linked,
                              roster const& available, verify::device_description const& dev) {
    std::vector<std::string> choices;
    std::ranges::transform(linked, std::back_inserter(choices), &library::name);
    std::ranges::transform(available, std::back_inserter(choices), &plug_in::name);
    throw usage_error(fmt::format("--library: {} is not in this build for {}; choose from {}, or "
                                  "write NAME=PATH for a plug-in",
                                  in_quotes(word), dev.id, fmt::join(choices, ", ")));
}

std::string name_in(std::string const& word) {
    return lower_case(word.substr(0, word.find('=')));
}

roster named_plug_ins(std::vector<std::string> const& words, std::vector<library> const& linked,
                      verify::device_description const& dev) {
    roster const available = built_ins_for(dev);
    roster named;
    for (std::string const& word : words) {
        plug_in p;
        if (word.find('=') != std::string::npos) {
            p = named_by_user(word, available, dev);
        } else if (auto const found = std::ranges::find(available, name_in(word), &plug_in::name);
                   found != available.end()) {
            p = *found;
        } else if (std::ranges::count(linked, name_in(word), &library::name) != 0) {
            continue;
        } else {
            refuse_name(word, linked, available, dev);
        }
        auto const namesake = std::ranges::find(named, p.name, &plug_in::name);
        if (namesake == named.end()) {
            named.push_back(p);
        } else if (namesake->file != p.file || namesake->peer_file != p.peer_file) {
            throw usage_error(fmt::format("--library: two are named {}", in_quotes(p.name)));
        }
    }
    return named;
}

roster default_plug_ins(verify::device_description const& dev) {
    roster chosen = built_ins_for(dev);
    std::erase_if(chosen, [&](plug_in const& p) {
        return p.is_python() || (p.name == "fftw" && dev.info.type != device_type::cpu);
    });
    return chosen;
}

/// One that was asked for stays although it cannot be loaded, so that the results show it.
void load_roster(std::vector<library> const& linked, std::vector<std::string> const& words,
                 verify::device_description const& dev, verify::seconds timeout) {
    roster plug_ins = words.empty() ? default_plug_ins(dev) : named_plug_ins(words, linked, dev);
    inspect(plug_ins, timeout);
    std::erase_if(plug_ins, [&](plug_in const& p) {
        if (!p.fault.empty()) {
            fmt::print(stderr, "fftrig: {} {}: {}\n", p.name,
                       words.empty() ? "is left out" : "cannot be loaded", p.fault);
        }
        return !p.fault.empty() && words.empty();
    });
    publish(plug_ins);
}

} // namespace

std::vector<library> own_libraries::with_plug_ins() const {
    std::vector<library> all = linked;
    for (plug_in const& p : published_roster()) {
        all.push_back(as_library(p, open_python));
    }
    return all;
}

std::vector<library> choose_libraries(own_libraries const& own,
                                      std::vector<std::string> const& words,
                                      verify::device_description const& dev,
                                      verify::seconds timeout) {
    if (own.open_python == nullptr) { // Inside Python, the process has done this before.
        load_roster(own.linked, words, dev, timeout);
    }
    std::vector<library> const all = own.with_plug_ins();
    std::vector<library> chosen = words.empty() ? all : std::vector<library>();
    for (std::string const& word : words) {
        if (std::ranges::count(chosen, name_in(word), &library::name) == 0) {
            chosen.push_back(library_named(all, name_in(word)));
        }
    }
    if (std::ranges::none_of(chosen, &std::string::empty, &library::fault)) {
        throw usage_error("--library: none of them can be loaded");
    }
    return chosen;
}

} // namespace fftrig::bench
