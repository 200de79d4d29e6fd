#include "bench/sweep/name_filter.hpp"

#include "harness/cases/words.hpp"
#include "harness/usage_error.hpp"

#include <array>

namespace fftrig::bench {

name_filter::name_filter(std::string pattern) : is_negative_(pattern.starts_with('-')) {
    pattern = pattern.empty() || pattern == "all" ? "." : pattern.substr(is_negative_ ? 1 : 0);
    if (int const error = regcomp(&regex_, pattern.c_str(), REG_EXTENDED | REG_NOSUB)) {
        std::array<char, 256> cause{};
        regerror(error, &regex_, cause.data(), cause.size());
        throw verify::usage_error("--benchmark_filter: " + in_quotes(pattern) + ": " +
                                  cause.data());
    }
}

name_filter::~name_filter() {
    regfree(&regex_);
}

bool name_filter::selects(std::string const& name) const {
    return (regexec(&regex_, name.c_str(), 0, nullptr, 0) == 0) != is_negative_;
}

} // namespace fftrig::bench
