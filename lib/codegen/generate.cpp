#include "codegen/generate.hpp"

#include "codegen/code_hash.hpp"
#include "codegen/emit_pass.hpp"
#include "codegen/tasks.hpp"
#include "core/text.hpp"

#include <numeric>

namespace fftrig {

namespace {

using ir::index;
using counter_use = ir::statement::kind;
using needs = ir::parameter::kind;

constexpr u64 max_group = (u64{1} << 31) - 2;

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
            return run_joined();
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

    void run_joined() {
        // CUDA does not promise to start groups in order. With tickets, a group waits only for
        // groups that have started, as in the decoupled look-back of CUB's scans.
        tiled_pass const& first = k_.passes.front();
        u64 const k_block = first.block(first.dimensions.size() - 1);
        units_ = (batch_count(b_) + (k_block - 1)) / k_block * first.units().of(1);
        leads_ = equals(b_.input(ir::builtin::thread, k_.threads - 1), 0);
        share_out(0, b_.take_ticket(leads_, max_group), true);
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

    /// Groups of pass i and of the later ones alternate in proportion to their numbers.
    void share_out(std::size_t i, index const& number, ir::condition const& has_work) {
        u64 const own = k_.passes[i].groups_per_unit();
        u64 const later = k_.groups_per_unit(i + 1);
        if (later == 0) {
            return b_.branch(has_work & (number < units_ * own), [&] { join(i, number); });
        }
        u64 const common = std::gcd(own, later);
        u64 const period = (own + later) / common;
        index const mine = number * (own / common) / period;
        ir::condition const is_mine = !(number * (own / common) % period < later / common);
        b_.branch(has_work & is_mine & (mine < units_ * own), [&] { join(i, mine); });

        u64 const lag = k_.handovers[i].lag;
        index const others = number - mine;
        share_out(i + 1, (others - lag).as_one_value(), has_work & (!is_mine) & !(others < lag));
    }

    /// A unit's counter rises with each group of the earlier pass that ends and each of the later
    /// that starts. The last of those turns it back to 0 for the next launch.
    void join(std::size_t i, index const& group) {
        auto const groups = [&](std::size_t pass) { return k_.passes[pass].groups_per_unit(); };
        auto const counter = [&](std::size_t handover) {
            return group / groups(i) * k_.handovers.size() +
                   (launch_grid::first_unit_counter + handover);
        };
        if (i > 0) {
            b_.branch(leads_, [&] {
                b_.use_counter(counter_use::await, counter(i - 1), groups(i - 1));
                b_.use_counter(counter_use::count, counter(i - 1), groups(i - 1) + groups(i) - 1);
            });
            b_.barrier();
        }
        emit(i, group);
        if (i < k_.handovers.size()) {
            b_.barrier();
            b_.branch(leads_, [&] {
                b_.use_counter(counter_use::signal, counter(i), groups(i) + groups(i + 1) - 1);
            });
        }
    }

    ir::builder& b_;
    kernel const& k_;
    std::vector<data_port> ports_;
    index units_;
    ir::condition leads_;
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
                   .lanes = k.passes.front().lanes};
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
