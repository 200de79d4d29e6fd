#include "codegen/generate.hpp"

#include "codegen/code_hash.hpp"
#include "codegen/emit_pass.hpp"
#include "codegen/handovers.hpp"
#include "codegen/tasks.hpp"
#include "core/text.hpp"

namespace fftrig {

namespace {

using ir::index;
using needs = ir::parameter::kind;

constexpr u64 max_group = launch_grid::max_group;

/// Whether a tile is one stretch of the input, with few gaps.
bool reads_densely(tiled_pass const& p) {
    std::size_t const open = p.dimensions.size() - 1;
    u64 elements = 1;
    for (std::size_t i = 0; i < open; ++i) {
        auto const* const series = p.in.find<operation::symmetry>();
        bool const is_series = series != nullptr && series->position[p.dimensions[i].label] != 0;
        elements *= is_series ? series->length : extent_of(p, i, side::in);
    }
    u64 const span = stride_of(p, open, side::in);
    return p.groups_per_unit() == 1 && elements <= span && span <= elements + elements / 4;
}

ir::parameter data_parameter(kernel const& k, std::size_t place) {
    view const v = k.data(place);
    bool const is_first = place == 0;
    bool const is_last = place == k.passes.size();
    auto const* const callback = v.find<operation::callback>();
    return {needs::data,
            place,
            is_first  ? "in"
            : is_last ? "out"
                      : concat(place < k.passes.size() ? "fftrig_between" : "fftrig_array", place),
            {.real = v.stored().is_real || v.element.is_split,
             .may_be_unaligned = v.may_be_unaligned,
             .streaming = (is_first && k.streams_input) || (is_last && k.streams_output),
             .dense = is_first && !k.joins() && reads_densely(k.passes.front()),
             .callback = callback != nullptr ? callback->name : "",
             .part = v.element.part}};
}

void declare_fixed_signature(ir::builder& b, kernel const& k) {
    for (ir::parameter const& p : {data_parameter(k, 0),
                                   data_parameter(k, 1),
                                   {needs::data, 2, "between"},
                                   {needs::counters, 0, "counters"},
                                   {needs::tables, 0, "tables"},
                                   {needs::chirps, 0, "chirps"},
                                   {needs::user, 0, "user"},
                                   {needs::offset, 0, "in_offset"},
                                   {needs::offset, 1, "out_offset"},
                                   {needs::offset, 2, "between_offset"}}) {
        b.declare(p);
    }
}

class kernel_emitter {
  public:
    kernel_emitter(ir::builder& b, kernel const& k, signature parameters) : b_(b), k_(k) {
        bool const is_fixed = parameters == signature::fixed;
        for (std::size_t place = 0; place <= k.passes.size(); ++place) {
            view const v = k.data(place);
            data_port& port = ports_.emplace_back();
            if (!v.is_local()) {
                port = {declare_array(place, is_fixed)};
            }
            if (v.element.is_split) {
                port.imaginary =
                    declare_array(k.imaginary_place(place == 0 ? side::in : side::out), is_fixed);
            }
            if (v.find<operation::scale>() != nullptr && !is_fixed) {
                port.scale = b.scale();
            }
        }
        for (data_port& port : ports_) {
            port.filter =
                k.product() != nullptr ? declare_array(k.filter_place(), is_fixed) : array_port{};
        }
        batch_count(b); // Zero makes a launch idle; see the OpenCL dialect.
    }

    void run() {
        if (k_.joins()) {
            return emit_joined(b_, k_, [&](std::size_t i, index const& group) { emit(i, group); });
        }
        prefetch_input();
        for (std::size_t i = 0; i < k_.passes.size(); ++i) {
            if (i > 0 && k_.threads > 1) {
                b_.barrier();
            }
            emit(i, b_.input(ir::builtin::group, max_group));
        }
    }

  private:
    void prefetch_input() {
        constexpr u64 line_bytes = 128;
        tiled_pass const& p = k_.passes.front();
        if (k_.chosen.prefetch_bytes == 0 || k_.threads == 1 || !reads_densely(p) ||
            p.in.moves_pointer() || p.in.element.is_split) {
            return;
        }
        std::size_t const open = p.dimensions.size() - 1;
        u64 const slab = stride_of(p, open, side::in);
        u64 const stretch = ceil_div(slab * p.block(open), p.units().of(1));
        element_type const element = p.in.stored();
        index const ahead = b_.input(ir::builtin::group, max_group) * stretch +
                            k_.chosen.prefetch_bytes / element.bytes();
        index const thread = b_.input(ir::builtin::thread, k_.threads - 1);
        u64 const line = line_bytes / element.bytes();
        for (u64 first = 0; first * line < stretch; first += k_.threads) {
            index const mine = (thread + first) * line;
            b_.branch((ahead + stretch < batch_count(b_) * slab) & (mine < stretch), [&] {
                b_.prefetch(ports_[0].space, element.is_real ? ir::type::real : ir::type::complex,
                            ports_[0].origin + ahead + mine);
            });
        }
    }

    array_port declare_array(std::size_t place, bool is_fixed) {
        ir::parameter const data = data_parameter(k_, place);
        ir::memory const space = b_.declare(data);
        if (k_.data(place).moves_pointer() && !is_fixed) {
            b_.declare({needs::data_shift, place, concat("fftrig_shift", place)});
        }
        return {space,
                b_.integer_argument({needs::offset, place, data.name + "_offset"}, max_offset)};
    }

    void emit(std::size_t i, index const& group) {
        auto const port_of = [&](std::size_t place, view const& v) {
            data_port port = ports_[place];
            if (v.is_local()) {
                port.origin = (k_.local_elements - k_.array_slots()) *
                              complex_bytes(k_.passes[i].fp) / v.stored().bytes();
            }
            return port;
        };
        tiled_pass const& p = k_.passes[i];
        emit_pass(b_, p, group, port_of(i, p.in), port_of(i + 1, p.out));
    }

    ir::builder& b_;
    kernel const& k_;
    std::vector<data_port> ports_;
};

std::string name_of(tiled_pass const& p, ir::function const& f) {
    std::vector<u64> lengths;
    for (dimension const& d : p.dimensions) {
        if (d.is_transformed()) {
            lengths.push_back(d.extent);
        }
    }
    return concat("fftrig_", to_string(p.type()), p.fp == precision::f32 ? "_s" : "_d",
                  join(lengths, "x"), '_', hexadecimal(code_hash(f)));
}

} // namespace

ir::function generate(kernel const& k, problem const& p, signature parameters) {
    ir::builder b;
    if (parameters == signature::fixed) {
        declare_fixed_signature(b, k);
    }
    kernel_emitter(b, k, parameters).run();
    ir::function f{.name = {},
                   .fp = p.compute,
                   .threads = k.threads,
                   .resident_groups = k.resident_groups,
                   .local_elements = k.local_elements,
                   .lanes = k.passes.front().lanes,
                   .lists_constants = k.passes.front().resampling() != nullptr ||
                                      k.passes.back().ends_resampling()};
    if (k.passes.front().in.find<operation::callback>() != nullptr ||
        k.passes.back().out.find<operation::callback>() != nullptr) {
        f.callback_source = p.callback_source.empty() ? "\n" : p.callback_source;
        f.callbacks_take_user_data = p.callbacks_take_user_data;
    }
    if (f.callbacks_take_user_data) {
        b.declare({needs::user, 0, "user"});
        b.declare({needs::user_shift, 0, "fftrig_user_shift"});
    }
    f = b.finish(std::move(f));
    f.name = name_of(k.passes.front(), f);
    return f;
}

} // namespace fftrig
