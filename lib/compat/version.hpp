#pragma once

#include <bbfft/namespace.hpp>

/// The release of bbfft whose API this layer offers.
namespace bbfft {
inline constexpr int major_version = 0;
inline constexpr int minor_version = 5;
inline constexpr int patch_version = 1;
inline constexpr int number_of_commits_since_release = 0;
inline constexpr char const* git_commit = "fftrig";
inline constexpr char const* version = "v0.5.1-0-fftrig";
} // namespace bbfft
