#include "runtime/launch_list.hpp"

#include "cache/binary_format.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace fftrig {

namespace {

constexpr binary_format list_format{"fftrig launches", "launch list"};

/// Visits the members of a part of a list. A binding stops compiling when a member is added.
template <typename Part, typename Visit>
void for_each_member(Part& part, Visit& visit) {
    auto const all = [&](auto&... members) { (visit(members), ...); };
    if constexpr (requires { part.walks; }) {
        auto& [fp, walks, chirps, setup, slab, least_scratch_limit] = part;
        all(fp, walks, chirps, setup, slab, least_scratch_limit);
    } else if constexpr (requires { part.phases; }) {
        auto& [phases, most_k, k_step, scratch_per_k, parked_per_k, serves] = part;
        all(phases, most_k, k_step, scratch_per_k, parked_per_k, serves);
    } else if constexpr (requires { part.m_chunk; }) {
        auto& [kernels, m_begin, m_end, m_chunk] = part;
        all(kernels, m_begin, m_end, m_chunk);
    } else if constexpr (requires { part.grid; }) {
        auto& [index, name, threads, local_bytes, grid, arguments, tables_name, tables] = part;
        all(index, name, threads, local_bytes, grid, arguments, tables_name, tables);
    } else if constexpr (requires { part.lags; }) {
        auto& [first_units, last_units, groups_per_unit, lags] = part;
        all(first_units, last_units, groups_per_unit, lags);
    } else if constexpr (requires { part.k_block; }) {
        auto& [for_each_block, k_block] = part;
        all(for_each_block, k_block);
    } else if constexpr (requires { part.element_bytes; }) {
        auto& [what, at, element_bytes] = part;
        all(what, at, element_bytes);
    } else if constexpr (requires { part.where; }) {
        auto& [where, offset, m_stride, k_stride] = part;
        all(where, offset, m_stride, k_stride);
    } else {
        auto& [what, order, sign, columns, numbers] = part;
        all(what, order, sign, columns, numbers);
    }
}

struct list_writer {
    binary_writer out{list_format};

    template <typename Part>
    void operator()(Part const& part) {
        if constexpr (std::is_scalar_v<Part>) {
            out.put_number(static_cast<u64>(part));
        } else if constexpr (std::is_same_v<Part, std::string>) {
            out.put_text(part);
        } else if constexpr (std::is_same_v<Part, table_set>) {
            (*this)(part.entries());
        } else if constexpr (std::ranges::range<Part>) {
            out.put_number(part.size());
            std::ranges::for_each(part, std::ref(*this));
        } else {
            for_each_member(part, *this);
        }
    }
};

struct list_reader {
    binary_reader in;

    template <typename Part>
    void operator()(Part& part) {
        if constexpr (std::is_scalar_v<Part>) {
            part = static_cast<Part>(in.take_number());
        } else if constexpr (std::is_same_v<Part, std::string>) {
            part = in.take_text();
        } else if constexpr (std::is_same_v<Part, table_set>) {
            std::vector<table> entries;
            (*this)(entries);
            std::ranges::for_each(entries, [&](table const& t) { part.add(t); });
        } else if constexpr (std::ranges::range<Part>) {
            for (u64 left = in.take_number(); left > 0; --left) {
                (*this)(part.emplace_back());
            }
        } else {
            for_each_member(part, *this);
        }
    }
};

std::string name_of(table_set const& tables, precision fp) {
    list_writer writer;
    writer(fp);
    writer(tables);
    return "tables " + hexadecimal(stable_hash(std::move(writer.out).finish()));
}

listed_kernel listed(kernel const& k, blueprint const& whole, u64 index) {
    kernel_signature const& signature = whole.signatures.at(&k);
    std::vector<argument_rule> arguments;
    for (ir::parameter const& p : signature.parameters) {
        view const data = k.data(p.place);
        arguments.push_back({p.what, data.at, data.moves_pointer() ? 0 : data.stored().bytes()});
    }
    return {index,
            signature.name,
            k.threads,
            k.launched_local_bytes,
            k.grid(),
            std::move(arguments),
            name_of(k.tables, whole.schedule.fp),
            k.tables};
}

} // namespace

shared_launch_list list_launches(shared_blueprint const& planned) {
    auto const& [fp, walks, chirps, setup, slab, least_scratch_limit] = planned->schedule;
    u64 count = 0;
    auto const all_listed = [&](std::vector<kernel> const& kernels) {
        std::vector<listed_kernel> some;
        some.reserve(kernels.size());
        for (kernel const& k : kernels) {
            some.push_back(listed(k, *planned, count++));
        }
        return some;
    };
    launch_list list{{fp, {}, chirps, all_listed(setup), slab, least_scratch_limit}, planned};
    for (auto const& [phases, most_k, k_step, scratch_per_k, parked_per_k, serves] : walks) {
        list.walks.push_back({{}, most_k, k_step, scratch_per_k, parked_per_k, serves});
        for (auto const& [kernels, m_begin, m_end, m_chunk] : phases) {
            list.walks.back().phases.push_back({all_listed(kernels), m_begin, m_end, m_chunk});
        }
    }
    return std::make_shared<launch_list>(std::move(list));
}

std::string_view planner_digest() {
    return FFTRIG_PLANNER_DIGEST;
}

std::vector<std::uint8_t> to_bytes(launch_list const& list) {
    list_writer writer;
    writer(static_cast<basic_schedule<listed_kernel> const&>(list));
    return std::move(writer.out).finish();
}

shared_launch_list launch_list_from(std::span<std::uint8_t const> bytes) {
    try {
        auto list = std::make_shared<launch_list>();
        list_reader{{list_format, bytes}}(static_cast<basic_schedule<listed_kernel>&>(*list));
        return list;
    } catch (std::runtime_error const&) {
        return nullptr;
    }
}

} // namespace fftrig
