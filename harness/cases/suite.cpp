#include "harness/cases/suite.hpp"

#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <fftrig/text_file.hpp>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace fftrig::verify {
namespace {

constexpr std::size_t most_suite_bytes = std::size_t{16} << 20;
constexpr std::size_t longest_line = 1000;

struct built_in_suite {
    std::string_view name;
    std::string_view text;
};

constexpr std::array built_in_suites{
#include "built_in_suites.inc"
};

bool is_descriptor(std::string_view word) {
    try {
        parse_problem(word);
        return true;
    } catch (std::runtime_error const&) {
        return false;
    }
}

/// Takes `calls=N` off the end of the words, if it is there.
std::uint64_t take_calls(std::vector<std::string_view>& words, std::string const& place) {
    constexpr std::string_view key = "calls=";
    if (!lower_case(words.back()).starts_with(key)) {
        return 1;
    }
    auto const calls = parse_count(words.back().substr(key.size()));
    if (!calls || *calls == 0) {
        throw usage_error(fmt::format("{}: {} needs a positive whole number, such as calls=100",
                                      place, in_quotes(words.back())));
    }
    words.pop_back();
    return *calls;
}

sweep_case parse_line(std::vector<std::string_view> words, std::string const& place) {
    std::uint64_t const calls = take_calls(words, place);
    // A second descriptor on the line must not pass for a family, and be left out in silence.
    if (words.empty() || words.size() > 2 || (words.size() == 2 && is_descriptor(words.front()))) {
        throw usage_error(place + ": expected one '[family] descriptor [calls=N]' on the line, "
                                  "such as 'pow2 scfo64*1000 calls=20'");
    }
    return {read_descriptor(words.back(), place),
            words.size() == 2 ? lower_case(words.front()) : "", calls};
}

} // namespace

std::vector<sweep_case> parse_suite(std::string_view text, std::string const& source) {
    std::vector<sweep_case> cases;
    for (std::size_t number = 1; !text.empty(); ++number) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        line = line.substr(0, line.find('#'));
        auto const words = split(line, " \t\f\v");
        if (words.empty()) {
            continue;
        }
        std::string const place = fmt::format("{}:{}", source, number);
        if (line.size() > longest_line) {
            throw usage_error(fmt::format("{}: longer than {} characters", place, longest_line));
        }
        if (cases.size() == most_cases) {
            throw usage_error(fmt::format("{}: a sweep has at most {} cases", place, most_cases));
        }
        cases.push_back(parse_line(words, place));
    }
    if (cases.empty()) {
        throw usage_error(source + ": holds no transform; write one a line, such as scfo64*1000");
    }
    return cases;
}

std::vector<sweep_case> load_suite(std::string const& name) {
    for (auto const& suite : built_in_suites) {
        if (suite.name == name) {
            return parse_suite(suite.text, name);
        }
    }
    if (access(name.c_str(), F_OK) != 0) {
        throw usage_error(fmt::format("--suite: '{}' is neither a file nor a built-in suite ({})",
                                      name, built_in_suite_names()));
    }
    try {
        return parse_suite(read_text_file(name, most_suite_bytes), name);
    } catch (std::runtime_error const& error) {
        throw usage_error(error.what());
    }
}

std::string built_in_suite_names() {
    std::string names;
    for (auto const& suite : built_in_suites) {
        names.append(names.empty() ? "" : ", ").append(suite.name);
    }
    return names;
}

} // namespace fftrig::verify
