#include "codegen/code_hash.hpp"

#include "core/hash.hpp"

#include <string_view>

namespace fftrig {

// The bindings stop compiling when a member is added that the hash lacks.
std::uint64_t code_hash(ir::function const& f) {
    auto const& [name, fp, threads, groups, local_elements, lanes, lists_constants, source,
                 takes_user_data, parameters, nodes, body] = f;
    auto const hash_of = [](auto... fields) {
        return stable_hash(std::array{static_cast<u64>(fields)...});
    };
    // A node stands for its whole tree, so neither its number nor an unused node matters.
    std::vector<u64> trees = {0};
    auto const tree = [&](ir::node_id id) { return trees[static_cast<std::size_t>(id) + 1]; };
    for (auto const& [what, type, operands, literal, max, space] : nodes) {
        trees.push_back(hash_of(what, type, tree(operands[0]), tree(operands[1]), tree(operands[2]),
                                literal, max, space));
    }

    std::vector<u64> parts = {hash_of(stable_hash(std::string_view(FFTRIG_PRINTER_DIGEST)), fp,
                                      threads, groups, local_elements, lanes, lists_constants,
                                      stable_hash(source), takes_user_data)};
    for (auto const& [what, place, own_name, port] : parameters) {
        auto const& [real, may_be_unaligned, streaming, dense, callback, part] = port;
        parts.push_back(hash_of(what, place, stable_hash(own_name), real, may_be_unaligned,
                                streaming, dense, stable_hash(callback), part));
    }
    for (auto const& [what, condition, at, values, limit] : body) {
        auto const& [space, element, base, offset, lane_stride, last_lane] = at;
        parts.push_back(hash_of(what, tree(condition), space, element, tree(base), offset,
                                lane_stride, tree(last_lane), tree(values[0]), tree(values[1]),
                                limit));
    }
    return stable_hash(parts);
}

} // namespace fftrig
