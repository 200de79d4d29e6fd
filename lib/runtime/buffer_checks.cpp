#include "runtime/buffer_checks.hpp"

#include "core/overlap.hpp"
#include "core/text.hpp"

namespace fftrig {

buffer_checks::buffer_checks(problem const& p)
    : in_(needs_of(p, side::in)), out_(needs_of(p, side::out)), fp_(p.compute) {}

buffer_checks::needs buffer_checks::needs_of(problem const& p, side s) {
    endpoint const& end = p.at(s);
    bool const shares_real_bytes = p.is_real() && may_run_in_place(p);
    u64 const alignment = shares_real_bytes ? real_bytes(end.element.part) : end.element.bytes();
    return {s == side::in ? "input" : "output", storage_of(p, s),
            end.callback.empty() ? alignment : 0};
}

buffer_checks::needs buffer_checks::workspace_needs(u64 bytes) const {
    u64 const element = complex_bytes(fp_);
    return {"workspace", {{{bytes / element, 1}}, {fp_}}, bytes == 0 ? 0 : element};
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
    region const found = dev.locate(p, needed);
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

void buffer_checks::require_apart(needs const& a, region const& at_a, needs const& b,
                                  region const& at_b) {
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
    region const in = check_one(c.in, in_, dev);
    region const out = check_one(c.out, out_, dev);
    bool const in_place = c.in.value != nullptr && in.object == out.object && in.start == out.start;
    if (!in_place) {
        require_apart(in_, in, out_, out);
    }
    if (c.workspace.value != nullptr && workspace_bytes > 0) {
        needs const scratch = workspace_needs(workspace_bytes);
        region const workspace = check_one(c.workspace, scratch, dev);
        require_apart(in_, in, scratch, workspace);
        require_apart(out_, out, scratch, workspace);
    }
    if (c.user.value != nullptr) {
        check_one(c.user, {"user data", {}, 0}, dev);
    }
    return in_place;
}

} // namespace fftrig
