#include "planner/view.hpp"

namespace fftrig {

u64 form::operator[](label along) const {
    auto const found = std::ranges::find(weights_, along, &std::pair<label, u64>::first);
    return found == weights_.end() ? 0 : found->second;
}

void form::set(label along, u64 weight) {
    std::erase_if(weights_, [&](auto const& each) { return each.first == along; });
    weights_.emplace_back(along, weight);
}

table operation::phase::values() const {
    constexpr u64 most_listed = 16384;
    return count <= most_listed
               ? table{table::kind::phases, order, sign, count, {step, start, gain}}
               : table{table::kind::split_roots, order, sign, root_table_columns(order)};
}

u64 view::stride(label along) const {
    auto const laid_out_by = [&](auto const* op) {
        return op != nullptr ? op->position[along] * op->stride : 0;
    };
    return magnitude(static_cast<std::int64_t>(
        address[along] + laid_out_by(find<operation::mirror>()) +
        laid_out_by(find<operation::pair>()) + laid_out_by(find<operation::symmetry>())));
}

element_type view::stored() const {
    auto const is_for = [](auto const* op, window::use what) {
        return op != nullptr && op->shape.made_for == what;
    };
    return {element.part,
            element.is_real || find<operation::symmetry>() != nullptr ||
                is_for(find<operation::resample>(), window::use::real_samples) ||
                is_for(find<operation::shorten>(), window::use::real_bins),
            element.is_split};
}

view with(view v, operation::any op) {
    v.operations.insert(v.operations.begin(), std::move(op));
    return v;
}

view plain(view v) {
    v.operations.clear();
    return v;
}

operation::pad const* pad_along(view const& v, label axis) {
    for (operation::any const& each : v.operations) {
        if (auto const* const pad = std::get_if<operation::pad>(&each);
            pad != nullptr && pad->position[axis] != 0) {
            return pad;
        }
    }
    return nullptr;
}

view without_pad(view v, label axis) {
    std::erase_if(v.operations, [&](operation::any const& each) {
        auto const* const pad = std::get_if<operation::pad>(&each);
        return pad != nullptr && pad->position[axis] != 0;
    });
    return v;
}

view with_pad_of(view v, view const& other, label axis) {
    operation::pad const* const pad = pad_along(other, axis);
    return pad != nullptr ? with(std::move(v), *pad) : v;
}

view mirrored(view v, label along, u64 length, u64 radix) {
    operation::mirror const halves{{along, 1}, length, v.address[along], radix};
    v.address.set(along, 0);
    return with(std::move(v), halves);
}

view in_digits(view v, label axis, std::vector<u64> const& weights) {
    auto const substitute = [&](form& f) {
        for (std::size_t i = 0; i < weights.size(); ++i) {
            f.set(axis + i + 1, f[axis] * weights[i]);
        }
        f.set(axis, 0);
    };
    substitute(v.address);
    for_each_position(v, substitute);
    return v;
}

} // namespace fftrig
