#pragma once

#include <optional>
#include <string>

namespace fftrig::verify {

enum class status { ok, wrong, unsupported, failed };

char const* to_string(status s);

/// What became of one transform with one library.
struct outcome {
    verify::status status = status::ok;
    std::string reason = {};          ///< Why it is not `ok`.
    std::optional<double> error = {}; ///< Relative L2.

    [[nodiscard]] bool is_faulty() const {
        return status == status::wrong || status == status::failed;
    }
};

} // namespace fftrig::verify
