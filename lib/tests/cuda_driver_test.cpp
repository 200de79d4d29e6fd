#include "backends/cuda/cuda_queue.hpp"
#include "backends/cuda/driver.hpp"
#include "fftrig/text_file.hpp"

#include <catch_compat.hpp>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

namespace fftrig::tests {

TEST_CASE("the driver gets the place of each argument of a launch, however many there are") {
    for (std::size_t const count : {1, 100}) {
        std::vector<int> const values(count);
        std::vector<launch_argument> arguments;
        std::vector<void const*> wanted;
        for (int const& value : values) {
            arguments.emplace_back(as_scalar(value));
            wanted.push_back(&value);
        }
        CHECK(std::ranges::equal(cuda::driver_arguments({nullptr, {}, {}, 0, arguments}).places,
                                 wanted));
    }
}

TEST_CASE("every symbol that is asked of the driver was there in CUDA 12.0") {
    // The toolkit declares PFN_name_vRELEASE for each revision of a function. The symbol of the
    // n-th is name_vn.
    std::string const header = read_text_file(FFTRIG_CUDA_TYPEDEFS, std::size_t{1} << 24);
    std::regex const revision(R"(PFN_(cu\w+)_v(\d+)\))");
    std::map<std::string, std::set<int>> releases;
    for (std::sregex_iterator i(header.begin(), header.end(), revision), end; i != end; ++i) {
        releases[(*i)[1]].insert(std::stoi((*i)[2]));
    }
#define FFTRIG_QUOTE(name) #name
#define FFTRIG_SYMBOL(name) FFTRIG_QUOTE(name),
    for (std::string const symbol : {FFTRIG_DRIVER_FUNCTIONS(FFTRIG_SYMBOL)}) {
        CAPTURE(symbol);
        std::size_t const suffix = symbol.find("_v");
        std::set<int> const& known = releases[symbol.substr(0, suffix)];
        int const number = suffix == std::string::npos ? 1 : std::stoi(symbol.substr(suffix + 2));
        CHECK(std::distance(known.begin(), known.upper_bound(12000)) >= number);
    }
}

} // namespace fftrig::tests
