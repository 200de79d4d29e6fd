#include "fftrig/tune/space.hpp"

#include "core/text.hpp"
#include "planner/tunable.hpp"

#include <set>
#include <stdexcept>

namespace fftrig::tune {

std::uint64_t setting::operator[](std::string const& name) const {
    auto const found = values.find(name);
    if (found == values.end()) {
        throw std::out_of_range(concat("there is no parameter '", name, "' in ", to_string()));
    }
    return found->second;
}

std::string setting::defines() const {
    std::string text;
    for (auto const& [name, value] : values) {
        text += concat("#define ", name, ' ', value, '\n');
    }
    return text;
}

std::string setting::to_string() const {
    return choices_text(values);
}

bool operator==(setting const& a, setting const& b) {
    return a.values == b.values;
}

bool operator!=(setting const& a, setting const& b) {
    return a.values != b.values;
}

space& space::add(std::string name, std::vector<std::uint64_t> values) {
    auto const refuse_unless = [&](bool fine, char const* fault) {
        if (!fine) {
            throw std::invalid_argument(concat("the parameter '", name, "' ", fault));
        }
    };
    refuse_unless(is_identifier(name), "must be named like a C identifier");
    refuse_unless(!at(0).values.contains(name), "is there already");
    refuse_unless(!values.empty(), "has no values");
    refuse_unless(std::set(values.begin(), values.end()).size() == values.size(),
                  "repeats a value");
    refuse_unless(values.size() <= (std::uint64_t{1} << 62) / size(),
                  "makes more than 2^62 combinations");
    parameters_.push_back({std::move(name), std::move(values)});
    return *this;
}

space& space::require(constraint holds) {
    constraints_.push_back(std::move(holds));
    return *this;
}

std::uint64_t space::size() const {
    std::uint64_t count = 1;
    for (parameter const& p : parameters_) {
        count *= p.values.size();
    }
    return count;
}

setting space::at(std::uint64_t index) const {
    if (index >= size()) {
        throw std::out_of_range(concat("there is no setting ", index, " among ", size()));
    }
    setting s;
    for (parameter const& p : parameters_) {
        s.values[p.name] = p.values[index % p.values.size()];
        index /= p.values.size();
    }
    return s;
}

std::optional<std::uint64_t> space::index_of(setting const& s) const {
    std::uint64_t index = 0;
    std::uint64_t weight = 1;
    for (parameter const& p : parameters_) {
        auto const place = s.values.contains(p.name)
                               ? std::find(p.values.begin(), p.values.end(), s[p.name])
                               : p.values.end();
        if (place == p.values.end()) {
            return std::nullopt;
        }
        index += weight * static_cast<std::uint64_t>(place - p.values.begin());
        weight *= p.values.size();
    }
    return s.values.size() == parameters_.size() ? std::optional(index) : std::nullopt;
}

bool space::allows(setting const& s) const {
    return index_of(s) && std::all_of(constraints_.begin(), constraints_.end(),
                                      [&](constraint const& holds) { return holds(s); });
}

} // namespace fftrig::tune
