#include "codegen/generate.hpp"

#include "codegen/emit_pass.hpp"
#include "codegen/jobs.hpp"

#include <numeric>

namespace fftrig {

namespace {

using ir::index;
using ir::memory;
using counter_use = ir::statement::kind;

constexpr u64 max_group = (u64{1} << 31) - 2;

ir::port port_of(view const& v, bool streaming) {
    return {v.real, v.may_be_unaligned, streaming, false, v.callback};
}

/// Whether a tile is one stretch of the input, with few gaps.
bool reads_densely(kernel const& k) {
    std::size_t const open = k.problem.dimensions.size() - 1;
    u64 elements = 1;
    for (std::size_t i = 0; i < open; ++i) {
        elements *= extent_of(k.problem, i, side::in);
    }
    u64 const span = stride_of(k.problem, open, side::in);
    return k.follower.empty() && k.groups_per_unit() == 1 && elements <= span &&
           span <= elements + elements / 4;
}

/// Groups of the two passes alternate in proportion to their numbers. A unit's counter rises with
/// each group of the first pass that ends and each of the second that starts, and the last of those
/// turns it back to 0 for the next launch. A group waits only for groups that started before it.
void emit_joined_passes(ir::builder& b, kernel const& first, index const& group) {
    kernel const& second = first.follower.front();
    u64 const makers = first.groups_per_unit();
    u64 const takers = second.groups_per_unit();
    u64 const common = std::gcd(makers, takers);
    u64 const period = (makers + takers) / common;
    index const made = group * (makers / common) / period;
    ir::condition const makes = !(group * (makers / common) % period < takers / common);
    ir::condition const leads = equals(b.input(ir::builtin::thread, first.threads - 1), 0);

    u64 const k_block = first.block(first.problem.dimensions.size() - 1);
    index const units = (batch_count(b) + (k_block - 1)) / k_block * first.units(1);
    b.branch(makes & (made < units * makers), [&] {
        emit_pass(b, first, made, memory::in, memory::between);
        b.barrier();
        b.branch(leads,
                 [&] { b.use_counter(counter_use::signal, made / makers, makers + takers - 1); });
    });

    index const turn = group - made;
    b.branch((!makes) & !(turn < first.lag) & (turn < units * takers + first.lag), [&] {
        index const taken = turn - first.lag;
        b.branch(leads, [&] {
            b.use_counter(counter_use::await, taken / takers, makers);
            b.use_counter(counter_use::count, taken / takers, makers + takers - 1);
        });
        b.barrier();
        emit_pass(b, second, taken.as_one_value(), memory::between, memory::out);
    });
}

} // namespace

ir::function generate(kernel const& k) {
    ir::builder b;
    index const group = b.input(ir::builtin::group, max_group);
    if (k.follower.empty()) {
        emit_pass(b, k, group, memory::in, memory::out);
    } else {
        emit_joined_passes(b, k, group);
    }
    pass const& last = k.follower.empty() ? k.problem : k.follower.front().problem;
    pass const& with_callback = k.problem.callback_source.empty() ? last : k.problem;
    ir::function f{.name = kernel_name(k),
                   .fp = k.problem.fp,
                   .threads = k.threads,
                   .resident_groups = k.resident_groups,
                   .local_elements = k.local_elements,
                   .lanes = k.lanes};
    f.in = port_of(k.problem.in, k.stream_input);
    f.in.dense = reads_densely(k);
    f.out = port_of(last.out, k.stream_output);
    f.between.may_be_unaligned = !k.follower.empty() && k.problem.out.may_be_unaligned;
    f.callback_source = with_callback.callback_source;
    f.callbacks_take_user_data = with_callback.callbacks_take_user_data;
    return b.finish(std::move(f));
}

} // namespace fftrig
