#pragma once

// Catch2 v2 and v3 under the names of v3.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
#else
#include <catch2/catch.hpp>
inline auto ContainsSubstring(std::string const& text) {
    return Catch::Matchers::Contains(text);
}
#endif
