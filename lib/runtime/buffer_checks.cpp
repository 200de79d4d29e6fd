#include "runtime/buffer_checks.hpp"

#include "core/overlap.hpp"
#include "core/text.hpp"

namespace fftrig {

buffer_checks::buffer_checks(problem const& p)
    : in_(needs_of(p, side::in, "input")), out_(needs_of(p, side::out, "output")),
      in_imaginary_(p.in.element.is_split ? needs_of(p, side::in, "input_imaginary") : needs{}),
      out_imaginary_(p.out.element.is_split ? needs_of(p, side::out, "output_imaginary") : needs{}),
      filter_(p.has_filter() ? needs{"filter", filter_storage(p), complex_bytes(p.compute)}
                             : needs{}),
      fp_(p.compute) {}

buffer_checks::needs buffer_checks::needs_of(problem const& p, side s, char const* name) {
    endpoint const& end = p.at(s);
    bool const shares_real_bytes = p.changes_type() && may_run_in_place(p);
    u64 const alignment = shares_real_bytes ? bytes_of(end.element.part) : end.element.bytes();
    return {name, storage_of(p, s), end.callback.empty() ? alignment : 0};
}

buffer_checks::needs buffer_checks::workspace_needs(u64 bytes) const {
    u64 const element = complex_bytes(fp_);
    return {"workspace", {{{bytes / element, 1}}, {scalar_of(fp_)}}, bytes == 0 ? 0 : element};
}

region buffer_checks::check_one(device_pointer p, needs const& wanted, device const& dev) {
    auto const require = [&](bool holds, auto const&... fault) {
        if (!holds) {
            throw std::invalid_argument(concat("the ", wanted.name, ' ', fault...));
        }
    };
    if (p.value == nullptr) {
        require(wanted.alignment == 0, "is null");
        return {};
    }
    u64 const needed = wanted.alignment == 0 ? 0 : wanted.span_bytes;
    u64 const before = wanted.alignment == 0 ? 0 : wanted.bytes_before;
    require(!p.is_buffer_object || p.offset >= before,
            "has negative strides, so it needs an offset of at least ", before, " bytes");
    region const found = dev.locate(p.moved(-static_cast<std::int64_t>(before)), needed);
    require(!found.is_foreign, "is not a buffer of the plan's context");
    require(found.bytes >= needed, "has ", found.bytes, " bytes, but the plan needs ", needed);
    if (wanted.alignment != 0) {
        u64 const element = wanted.data.element.bytes();
        require(p.offset % element == 0, "needs an offset that is a multiple of ", element,
                " bytes");
        require(p.is_buffer_object || found.start % wanted.alignment == 0, "must be aligned to ",
                wanted.alignment, " bytes");
    }
    return found;
}

void buffer_checks::require_apart(argument const& first, argument const& second) {
    needs const& a = *first.wanted;
    needs const& b = *second.wanted;
    region const& at_a = first.found;
    region const& at_b = second.found;
    bool const may_meet = a.alignment != 0 && b.alignment != 0 && at_a.object == at_b.object &&
                          at_a.start < at_b.start + b.span_bytes &&
                          at_b.start < at_a.start + a.span_bytes;
    if (may_meet &&
        find_overlap(a.data, b.data, static_cast<std::int64_t>(at_b.start - at_a.start)) ==
            overlap::found) {
        throw std::invalid_argument(concat("the ", a.name, " and the ", b.name, " overlap"));
    }
}

region buffer_checks::check_workspace(device_pointer workspace, u64 bytes,
                                      device const& dev) const {
    return check_one(workspace, workspace_needs(bytes), dev);
}

bool buffer_checks::check(call const& c, u64 workspace_bytes, device const& dev) const {
    auto const checked = [&](device_pointer p, needs const& wanted) {
        return argument{&wanted, wanted.name != nullptr ? check_one(p, wanted, dev) : region{}};
    };
    auto const is_same = [](argument const& a, argument const& b) {
        auto const start = [](argument const& each) {
            return each.found.start + (each.wanted->alignment == 0 ? 0 : each.wanted->bytes_before);
        };
        return a.found.object == b.found.object && start(a) == start(b);
    };
    needs const scratch = c.workspace.value != nullptr && workspace_bytes > 0
                              ? workspace_needs(workspace_bytes)
                              : needs{};
    // Each of the first three is written, and each of the next two may be the one three before it.
    std::array const all = {checked(c.out, out_),
                            checked(c.out_imaginary, out_imaginary_),
                            checked(c.workspace, scratch),
                            checked(c.in, in_),
                            checked(c.in_imaginary, in_imaginary_),
                            checked(c.filter, filter_)};
    bool const in_place = c.in.value != nullptr && is_same(all[0], all[3]);
    if (in_place && in_imaginary_.name != nullptr && out_imaginary_.name != nullptr &&
        !is_same(all[1], all[4])) {
        throw std::invalid_argument("in place, input_imaginary and output_imaginary must be equal");
    }
    for (std::size_t written = 0; written < 3; ++written) {
        for (std::size_t other = written + 1;
             other < all.size() && all[written].wanted->name != nullptr; ++other) {
            if (!in_place || written == 2 || other != written + 3) {
                other == 2 ? require_apart(all[written], all[other])
                           : require_apart(all[other], all[written]);
            }
        }
    }
    if (c.user.value != nullptr) {
        check_one(c.user, {"user data", {}, 0}, dev);
    }
    return in_place;
}

} // namespace fftrig
