#include "harness/cases/selection.hpp"

#include "harness/cases/suite.hpp"
#include "harness/usage_error.hpp"

#include <fmt/core.h>

#include <unordered_set>

namespace fftrig::verify {

std::vector<sweep_case> select_cases(selection const& s) {
    std::vector<sweep_case> cases;
    std::unordered_set<std::string> seen;
    auto const add = [&](std::vector<sweep_case> const& more) {
        for (auto const& c : more) {
            if (seen.insert(c.transform.to_string()).second) {
                cases.push_back(c);
            }
        }
        if (cases.size() > most_cases) {
            throw usage_error(fmt::format("a sweep has at most {} cases", most_cases));
        }
    };
    for (std::size_t i = 0; i < s.descriptors.size(); ++i) {
        add({{read_descriptor(s.descriptors[i], fmt::format("descriptor {}", i + 1))}});
    }
    for (auto const& name : s.suites) {
        add(load_suite(name));
    }
    add(expand_grid(s.grid));
    add(draw_cases(s.random));
    if (cases.empty()) {
        throw usage_error("name some transforms: a descriptor such as 'scfo64*1000', "
                          "--suite quick, --sizes 64,128 or --random 10");
    }
    return cases;
}

} // namespace fftrig::verify
