#pragma once

#include <nlohmann/json.hpp>

#include <optional>

namespace fftrig::verify {

/// Named values on their way between two copies of one program.
using message = nlohmann::json;

} // namespace fftrig::verify

/// An absent value is null.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
    template <typename Json>
    static void to_json(Json& json, std::optional<T> const& value) {
        json = value ? Json(*value) : Json();
    }
    template <typename Json>
    static void from_json(Json const& json, std::optional<T>& value) {
        value = json.is_null() ? std::nullopt : std::optional(json.template get<T>());
    }
};
