#include "core/text.hpp"
#include "planner/schedule.hpp"

#include <utility>

namespace fftrig {

namespace {

std::string counted(u64 count, std::string_view one, std::string_view many) {
    return concat(count, ' ', count == 1 ? one : many);
}

char const* name_of(buffer b) {
    switch (b) {
    case buffer::input:
        return "input";
    case buffer::output:
        return "output";
    case buffer::scratch:
    case buffer::parked:
        return "scratch";
    default:
        return "tables";
    }
}

std::string describe_factor(mode const& m) {
    std::string radices = join(m.radices, "*");
    switch (m.how) {
    case method::rader:
        return concat(m.length, " (Rader, ", radices, ')');
    case method::bluestein:
        return concat(m.length, " (Bluestein, padded to ", radices, ')');
    default:
        return radices;
    }
}

std::string describe_transform(kernel const& k) {
    std::vector<std::string> axes;
    for (std::size_t i = 0; i < k.problem.dimensions.size(); ++i) {
        std::vector<std::string> factors;
        for (mode const& m : k.modes) {
            if (m.dimension == i && m.how != method::batch) {
                factors.push_back(describe_factor(m));
            }
        }
        if (factors.size() > 1 || (k.problem.convolves && !factors.empty())) {
            factors.front().insert(0, concat(k.problem.dimensions[i].extent, " = "));
        }
        if (k.problem.dimensions[i].role == role::transform) {
            axes.push_back(join(factors, "*"));
        }
    }
    if (axes.empty()) {
        return "copy";
    }
    return concat(k.problem.convolves ? "convolution" : to_string(k.problem.type), " of ",
                  join(axes, " by "));
}

std::string describe_view(view const& v) {
    return concat(v.callback.empty() ? "" : ", callback " + v.callback,
                  v.chirp ? ", Bluestein chirp" : "", v.twiddle_order != 0 ? ", twiddles" : "",
                  v.scale != 1 ? ", scaled" : "");
}

std::string describe_pass(kernel const& k, operand const& from, operand const& to) {
    u64 transforms = k.lanes;
    for (mode const& m : k.modes) {
        transforms *= m.how == method::batch ? m.length : 1;
    }
    bool const staged = k.stages.size() > 1;
    return concat(describe_transform(k), "\n    reads ", name_of(from.where),
                  describe_view(k.problem.in),
                  staged && k.stages.front().is_copy() ? ", through local memory" : "", "; writes ",
                  name_of(to.where), describe_view(k.problem.out),
                  staged && k.stages.back().is_copy() ? ", through local memory" : "",
                  "\n    a group of ", counted(k.threads, "thread", "threads"), " takes ",
                  transforms, " at a time, in ", k.local_bytes(), " bytes of local memory\n");
}

} // namespace

std::string describe(schedule const& s) {
    std::string text;
    u64 passes = 0;
    placement placed = placement::either;
    u64 table_elements = s.chirps.size();
    for (phase const& p : s.phases) {
        if (p.serves != std::exchange(placed, p.serves)) {
            text += placed == placement::in_place ? "in place:\n" : "out of place:\n";
        }
        if (p.k_chunk < s.batch_count || p.m_chunk < p.m_end) {
            text += concat("in chunks of M = ", p.m_chunk, ", K = ", p.k_chunk, ":\n");
        }
        for (step const& each : p.steps) {
            std::vector<kernel> const& follower = each.kernel.follower;
            text += concat(
                "pass ", ++passes, ": ",
                describe_pass(each.kernel, each.from, follower.empty() ? each.to : each.between));
            for (kernel const& next : follower) {
                text += concat("pass ", ++passes, ", in the same launch and through the cache: ",
                               describe_pass(next, each.between, each.to));
            }
            table_elements += each.kernel.tables.size();
        }
    }
    return concat(text, counted(passes, "pass", "passes"), ", ", s.scratch_bytes(),
                  " bytes of scratch, ", table_elements * complex_bytes(s.fp),
                  " bytes of tables\n");
}

} // namespace fftrig
