#include "algorithms/schedule.hpp"
#include "core/text.hpp"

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
    case buffer::local:
        return "local memory";
    default:
        return "tables";
    }
}

std::string describe_factor(factor const& m) {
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

std::string describe_transform(tiled_pass const& k) {
    std::vector<std::string> axes;
    for (std::size_t i = 0; i < k.dimensions.size(); ++i) {
        std::vector<std::string> factors;
        for (factor const& m : k.factors) {
            if (m.dimension == i && m.how != method::batch) {
                factors.push_back(describe_factor(m));
            }
        }
        bool const is_packed = k.untangling && !k.mirrors_columns() &&
                               k.untangling->position[k.dimensions[i].label] != 0;
        if (is_packed) {
            factors.insert(factors.begin(), "2");
        }
        if (factors.size() > 1 || (k.filter && !factors.empty())) {
            factors.front().insert(0, concat(k.dimensions[i].extent * (is_packed ? 2 : 1), " = "));
        }
        if (k.dimensions[i].is_transformed()) {
            axes.push_back(join(factors, "*"));
        }
    }
    if (k.only_resamples()) {
        return concat("resampling to ", k.resampling()->shape.to, " points");
    }
    if (axes.empty()) {
        return k.untangling ? "untangling" : "copy";
    }
    return concat(k.filter ? "convolution" : to_string(k.type()), " of ", join(axes, " by "),
                  k.mirrors_columns() ? ", on mirrored columns"
                  : k.untangling      ? ", packed"
                                      : "",
                  std::ranges::any_of(k.stages, &stage::is_paired) ? ", in paired butterflies"
                                                                   : "");
}

std::string describe_view(view const& v, bool is_staged) {
    auto const* const callback = v.find<operation::callback>();
    auto const* const samples = v.find<operation::resample>();
    return concat(name_of(v.at.where), callback != nullptr ? ", callback " + callback->name : "",
                  v.find<operation::chirp>() != nullptr ? ", Bluestein chirp" : "",
                  samples != nullptr ? concat(", resampling ", samples->shape.from, " points") : "",
                  v.find<operation::twiddle>() != nullptr ? ", twiddles" : "",
                  v.find<operation::symmetry>() != nullptr ? ", as a cosine or sine series" : "",
                  v.find<operation::multiply>() != nullptr ? ", times the filter" : "",
                  is_staged ? ", through local memory" : "");
}

std::string describe_pass(tiled_pass const& p) {
    u64 transforms = p.lanes;
    for (factor const& m : p.factors) {
        transforms *= m.how == method::batch ? m.length : 1;
    }
    bool const staged = p.stages.size() > 1;
    return concat(describe_transform(p), "\n    reads ",
                  describe_view(p.in, staged && p.stages.front().is_copy()), "; writes ",
                  describe_view(p.out, staged && p.stages.back().is_copy()), "\n    a group of ",
                  counted(p.threads, "thread", "threads"), " takes ", transforms, " at a time, in ",
                  p.local_bytes(), " bytes of local memory\n");
}

} // namespace

std::string describe(schedule const& s, u64 batch_count) {
    std::string text;
    u64 passes = 0;
    placement placed = placement::either;
    u64 table_elements = batch_count == 0 ? 0 : s.chirps.size();
    for (std::size_t i = 0; i < s.walks.size() && batch_count > 0; ++i) {
        walk const& w = s.walks[i];
        if (w.serves != std::exchange(placed, w.serves)) {
            text += placed == placement::in_place ? "in place:\n" : "out of place:\n";
        }
        for (phase const& p : w.phases) {
            if (u64 const chunk = s.k_chunk(w, batch_count);
                chunk < batch_count || p.m_chunk < p.m_end) {
                text += concat("in chunks of M = ", p.m_chunk, ", K = ", chunk, ":\n");
            }
            for (kernel const& k : p.kernels) {
                for (tiled_pass const& each : k.passes) {
                    char const* const link = &each == k.passes.data()
                                                 ? ""
                                                 : ", in the same launch and through the cache";
                    text += concat(each.in.is_local() ? "  then" : concat("pass ", ++passes, link),
                                   ": ", describe_pass(each));
                }
                table_elements += k.tables.size();
            }
        }
    }
    return concat(text, counted(passes, "pass", "passes"), ", ", s.scratch_bytes(batch_count),
                  " bytes of scratch, ", table_elements * complex_bytes(s.fp),
                  " bytes of tables\n");
}

} // namespace fftrig
