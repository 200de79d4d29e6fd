#include "tests/interpreter.hpp"

#include "tests/scalars.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace fftrig::testing {

namespace {

using ir::no_node;
using ir::node_id;
using ir::op;
using ir::statement;
using ir::type;
using u64 = std::uint64_t;

void require(bool holds, char const* otherwise) {
    if (!holds) {
        throw std::logic_error(otherwise);
    }
}

/// Who touched one real of local memory since the last barrier.
struct local_access {
    static constexpr u64 nobody = ~u64{0};
    static constexpr u64 several = nobody - 1;
    u64 writer = nobody;
    u64 reader = nobody;
    bool initialised = false;
};

template <typename Real>
class ir_machine {
  public:
    ir_machine(ir::function const& f, launch const& work)
        : f_(f), work_(work), values_(f.nodes.size() * f.lanes), stamps_(values_.size()),
          local_(work.local_bytes) {}

    void run_group(u64 group) {
        group_ = group;
        accesses_.assign(local_.size() / sizeof(Real), {});
        run_together(0, f_.body.size());
    }

  private:
    struct value {
        u64 integer = 0;
        std::array<Real, 2> parts = {};
    };

    [[nodiscard]] std::size_t first_barrier(std::size_t begin, std::size_t end) const {
        while (begin < end && f_.body[begin].what != statement::kind::barrier) {
            ++begin;
        }
        return begin;
    }

    /// Runs all threads, each as far as the next barrier. A branch around one must be uniform.
    void run_together(std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (f_.body[i].what == statement::kind::barrier) {
                run_each(std::exchange(begin, i + 1), i);
                for (local_access& a : accesses_) {
                    a.reader = a.writer = local_access::nobody;
                }
            } else if (f_.body[i].what == statement::kind::begin_if) {
                std::size_t const close = matching_end(i);
                if (first_barrier(i, close) < close) {
                    run_each(std::exchange(begin, close + 1), i);
                    if (holds(f_.body[i].condition)) {
                        run_together(i + 1, close);
                    }
                }
                i = close;
            }
        }
        run_each(begin, end);
    }

    void run_each(std::size_t begin, std::size_t end) {
        for (u64 thread = 0; thread < work_.block[0]; ++thread) {
            thread_ = thread;
            ++now_;
            run_block(begin, end);
        }
    }

    template <typename Action>
    void for_each_lane(Action action) {
        for (lane_ = 0; lane_ < f_.lanes; ++lane_) {
            action();
        }
        lane_ = 0;
    }

    void use_counter(statement const& s) {
        std::uint32_t count = 0;
        std::memcpy(&count, locate(s.at, true), sizeof(count));
        if (s.what == statement::kind::await) {
            require(count >= s.limit, "a wait for a group that has not started");
            return;
        }
        bool const is_ticket = s.what == statement::kind::take_ticket;
        if (is_ticket) {
            slot(s.values[0]) = {count};
        }
        count = count >= (is_ticket ? integer(s.values[1]) : s.limit) ? 0 : count + 1;
        std::memcpy(locate(s.at, true), &count, sizeof(count));
    }

    /// Runs one thread up to `end` or an unmatched end, and returns where it stopped.
    std::size_t run_block(std::size_t i, std::size_t end) {
        for (; i < end; ++i) {
            statement const& s = f_.body[i];
            switch (s.what) {
            case statement::kind::barrier:
            case statement::kind::end:
                return i;
            case statement::kind::prefetch:
                break;
            case statement::kind::begin_if:
                i = holds(s.condition) ? run_block(i + 1, end) : matching_end(i);
                break;
            case statement::kind::begin_loop:
                for (u64 trip = 0; trip <= node(s.values[0]).max; ++trip) {
                    ++now_;
                    for_each_lane([&] { slot(s.values[0]) = {trip}; });
                    run_block(i + 1, end);
                }
                i = matching_end(i);
                break;
            case statement::kind::load:
                for_each_lane(
                    [&] { slot(s.values[0]) = holds(s.condition) ? read(s.at) : value{}; });
                break;
            case statement::kind::store:
                if (holds(s.condition)) {
                    for_each_lane([&] { write(s); });
                }
                break;
            default:
                use_counter(s);
            }
        }
        return i;
    }

    [[nodiscard]] std::size_t matching_end(std::size_t i) const {
        for (int depth = 1; depth > 0;) {
            auto const what = f_.body[++i].what;
            depth +=
                what == statement::kind::begin_if || what == statement::kind::begin_loop ? 1 : 0;
            depth -= what == statement::kind::end ? 1 : 0;
        }
        return i;
    }

    [[nodiscard]] ir::node const& node(node_id id) const { return f_.nodes[static_cast<u64>(id)]; }
    [[nodiscard]] u64 place_of(node_id id) const { return static_cast<u64>(id) * f_.lanes + lane_; }
    value& slot(node_id id) { return values_[place_of(id)]; }
    bool holds(node_id condition) { return condition == no_node || integer(condition) != 0; }
    u64 integer(node_id id) { return evaluate(id).integer; }
    Real real(node_id id) { return evaluate(id).parts[0]; }

    [[nodiscard]] u64 size_of(ir::address const& at) const {
        return f_.element_bytes(at.space, at.element);
    }
    [[nodiscard]] bool holds_bits(ir::address const& at) const {
        return at.element == type::integer || is_narrow(f_[at.space].port.part);
    }

    void note_local_access(u64 first_byte, u64 size, bool writing) {
        for (u64 i = first_byte / sizeof(Real); i < (first_byte + size) / sizeof(Real); ++i) {
            local_access& a = accesses_[i];
            auto const only_me = [&](u64 who) {
                return who == local_access::nobody || who == thread_;
            };
            require(only_me(a.writer) && (!writing || only_me(a.reader)), "a race in local memory");
            require(writing || a.initialised, "a read of local memory that nothing wrote");
            (writing ? a.writer : a.reader) =
                writing || only_me(a.reader) ? thread_ : local_access::several;
            a.initialised = true;
        }
    }

    std::byte* locate(ir::address const& at, bool writing) {
        auto const place = static_cast<u64>(at.space);
        auto* const buffer =
            at.space == ir::local_memory
                ? &local_
                : static_cast<host_buffer*>(std::get<device_pointer>(work_.arguments[place]).value);
        u64 element = (at.base == no_node ? 0 : integer(at.base)) + static_cast<u64>(at.offset);
        u64 const size = size_of(at);
        bool const is_moved = at.space != ir::local_memory && place + 1 < f_.parameters.size() &&
                              f_[at.space + 1].what == ir::parameter::kind::data_shift;
        u64 const shift = is_moved ? argument<u64>(place + 1) : 0;
        if (at.space == ir::local_memory) {
            u64 const per_lane = local_.size() / f_.lanes / size;
            require(element < per_lane, "an access out of bounds");
            element += lane_ * per_lane;
        } else {
            element += at.lane_stride *
                       (at.last_lane == no_node ? lane_ : std::min(lane_, integer(at.last_lane)));
        }
        // With negative strides, an element may lie before the pointer.
        u64 const byte = shift + element * size;
        require(buffer != nullptr && byte < buffer->size() && byte + size <= buffer->size(),
                "an access out of bounds");
        if (at.space == ir::local_memory) {
            note_local_access(element * size, size, writing);
        }
        return buffer->data() + byte;
    }

    value read(ir::address const& at) {
        value v;
        std::uint32_t word = 0;
        std::memcpy(holds_bits(at) ? static_cast<void*>(&word) : v.parts.data(), locate(at, false),
                    size_of(at));
        v.integer = word;
        return v;
    }

    template <typename T>
    [[nodiscard]] T argument(u64 place) const {
        scalar_bytes const bytes = std::get<scalar_bytes>(work_.arguments[place]);
        require(bytes.size() == sizeof(T), "an argument of the wrong size");
        T given{};
        std::memcpy(&given, bytes.data(), sizeof(T));
        return given;
    }

    void write(statement const& s) {
        if (holds_bits(s.at)) {
            auto const word = static_cast<std::uint32_t>(integer(s.values[0]));
            std::memcpy(locate(s.at, true), &word, size_of(s.at));
            return;
        }
        std::array const parts = {real(s.values[0]),
                                  s.values[1] == no_node ? 0 : real(s.values[1])};
        std::memcpy(locate(s.at, true), parts.data(), size_of(s.at));
    }

    value const& evaluate(node_id id) {
        ir::node const& n = node(id);
        if (n.what != op::loaded && n.what != op::counter && stamps_[place_of(id)] != now_) {
            slot(id) = compute(n);
            stamps_[place_of(id)] = now_;
            require(n.type != type::integer || slot(id).integer <= n.max || n.max >> 56 != 0,
                    "an integer out of range");
        }
        return slot(id);
    }

    value compute(ir::node const& n) {
        if (n.what == op::lookup) {
            return read({n.space, n.type, n.operands[0], static_cast<std::int64_t>(n.literal)});
        }
        if (n.what == op::select) {
            return evaluate(n.operands[holds(n.operands[0]) ? 1 : 2]);
        }
        return n.type == type::real ? value{0, {compute_real(n)}} : value{compute_integer(n)};
    }

    Real compute_real(ir::node const& n) {
        auto const [a, b, unused] = n.operands;
        switch (n.what) {
        case op::constant:
            return static_cast<Real>(std::bit_cast<double>(n.literal));
        case op::parameter:
            return argument<Real>(n.literal);
        case op::add:
            return real(a) + real(b);
        case op::subtract:
            return real(a) - real(b);
        case op::multiply:
            return real(a) * real(b);
        case op::negate:
            return -real(a);
        case op::to_real:
            return static_cast<Real>(integer(a));
        case op::widen_low:
        case op::widen_high: {
            auto const part = static_cast<scalar>(n.literal);
            return static_cast<Real>(
                from_bits(part, integer(a) >> (n.what == op::widen_high ? 8 * bytes_of(part) : 0)));
        }
        default:
            return evaluate(a).parts[n.what == op::real_part ? 0 : 1];
        }
    }

    u64 compute_integer(ir::node const& n) {
        auto const [a, b, unused] = n.operands;
        switch (n.what) {
        case op::constant:
            return n.literal;
        case op::input:
            return std::array{thread_, group_, work_.grid[0]}[n.literal];
        case op::parameter:
            return argument<u64>(n.literal);
        case op::add:
            return integer(a) + integer(b);
        case op::subtract:
            return integer(a) - integer(b);
        case op::multiply:
            return integer(a) * integer(b);
        case op::divide:
            return integer(a) / integer(b);
        case op::remainder:
            return integer(a) % integer(b);
        case op::minimum:
            return std::min(integer(a), integer(b));
        case op::negate:
            return !holds(a);
        case op::narrow:
            return to_bits(static_cast<scalar>(n.literal), real(a)) |
                   to_bits(static_cast<scalar>(n.literal), real(b)) << 16;
        case op::less:
            return integer(a) < integer(b);
        case op::equal:
            return integer(a) == integer(b);
        case op::both:
            return holds(a) && holds(b);
        case op::either:
            return holds(a) || holds(b);
        default:
            return integer(a);
        }
    }

    ir::function const& f_;
    launch const& work_;
    std::vector<value> values_;
    std::vector<u64> stamps_; ///< When each value was computed.
    u64 now_ = 0;
    u64 group_ = 0;
    u64 thread_ = 0;
    u64 lane_ = 0;
    host_buffer local_;
    std::vector<local_access> accesses_;
};

template <typename Real>
void run_groups(ir::function const& f, launch const& work) {
    ir_machine<Real> m(f, work);
    for (u64 i = 0; i < work.grid[0]; ++i) {
        m.run_group(scattered(i, work.grid[0]));
    }
}

} // namespace

void interpret(ir::function const& f, launch const& work) {
    if (f.fp == precision::f32) {
        run_groups<float>(f, work);
    } else {
        run_groups<double>(f, work);
    }
}

} // namespace fftrig::testing
