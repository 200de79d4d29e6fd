#include "tests/ptx_interpreter.hpp"

#include "codegen/ptx_printer.hpp"
#include "tests/scalars.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace fftrig::testing {

namespace ptx {

namespace {

using u64 = std::uint64_t;
using word = std::optional<u64>;
__extension__ using u128 = unsigned __int128;

void expect(bool holds, char const* otherwise) {
    if (!holds) {
        throw std::logic_error(otherwise);
    }
}

/// The result from up to three operands.
using arithmetic = u64 (*)(u64, u64, u64);

enum class effect : std::uint8_t { none, trap, stop, jump, ticket, access, conversion, arithmetic };

struct instruction {
    std::string name; ///< With its modifiers, but without its last type.
    std::string type;
    /// Every operand is a slot: registers, parameters, labels and literals alike. An address has
    /// two.
    std::vector<std::size_t> operands;
    std::optional<std::size_t> guard;
    bool guard_negated = false;

    // Decoded once, since comparing names at each step would take most of the tests' time.
    ptx::effect effect = effect::none;
    ptx::arithmetic arithmetic = nullptr;
    bool is_narrow_integer = false; ///< Its operands must fit 32 bits.
    bool wraps = false;             ///< Its result is cut to 32 bits.
};

using arithmetic_table = std::map<std::string, arithmetic>;

template <typename Real, typename Bits>
arithmetic_table const& real_arithmetic() {
    static constexpr auto x = [](u64 bits) { return std::bit_cast<Real>(static_cast<Bits>(bits)); };
    static constexpr auto bits = [](Real value) -> u64 { return std::bit_cast<Bits>(value); };
    static arithmetic_table const all = {
        {"add", [](u64 a, u64 b, u64) { return bits(x(a) + x(b)); }},
        {"sub", [](u64 a, u64 b, u64) { return bits(x(a) - x(b)); }},
        {"mul", [](u64 a, u64 b, u64) { return bits(x(a) * x(b)); }},
        {"neg", [](u64 a, u64, u64) { return bits(-x(a)); }},
        {"fma.rn", [](u64 a, u64 b, u64 c) { return bits(std::fma(x(a), x(b), x(c))); }}};
    return all;
}

template <int Bits>
arithmetic_table const& integer_arithmetic() {
    static arithmetic_table const all = {
        {"add", [](u64 a, u64 b, u64) { return a + b; }},
        {"sub", [](u64 a, u64 b, u64) { return a - b; }},
        {"mul.lo", [](u64 a, u64 b, u64) { return a * b; }},
        {"mul.wide", [](u64 a, u64 b, u64) { return a * b; }},
        {"mad.lo", [](u64 a, u64 b, u64 c) { return a * b + c; }},
        {"mul.hi", [](u64 a, u64 b, u64) { return static_cast<u64>(u128{a} * b >> Bits); }},
        {"div", [](u64 a, u64 b, u64) { return b == 0 ? 0 : a / b; }},
        {"shr", [](u64 a, u64 b, u64) { return b < 64 ? a >> b : 0; }},
        {"shl", [](u64 a, u64 b, u64) { return b < 64 ? a << b : 0; }},
        {"min", [](u64 a, u64 b, u64) { return std::min(a, b); }},
        {"and", [](u64 a, u64 b, u64) { return a & b; }},
        {"or", [](u64 a, u64 b, u64) { return a | b; }},
        {"not", [](u64 a, u64, u64) -> u64 { return a == 0; }},
        {"setp.eq", [](u64 a, u64 b, u64) -> u64 { return a == b; }},
        {"setp.lt", [](u64 a, u64 b, u64) -> u64 { return a < b; }},
        {"setp.gt",
         [](u64 a, u64 b, u64) -> u64 {
             return static_cast<std::int32_t>(a) > static_cast<std::int32_t>(b);
         }},
        {"cvt.u32", [](u64 a, u64, u64) -> u64 { return static_cast<std::uint32_t>(a); }},
        {"cvt.u64", [](u64 a, u64, u64) { return a; }}};
    return all;
}

effect effect_of(std::string const& name) {
    if (name == "griddepcontrol" || name.starts_with("prefetch")) {
        return effect::none; // Launches run one after the other here, and there is no cache.
    }
    if (name.starts_with("st.") || name.starts_with("red.") ||
        (name.starts_with("ld.") && name != "ld.param" && name != "ld.const")) {
        return effect::access;
    }
    return name == "trap"                                            ? effect::trap
           : name == "bar" || name == "ret"                          ? effect::stop
           : name == "bra"                                           ? effect::jump
           : name.starts_with("atom.") && name.ends_with(".inc")     ? effect::ticket
           : name.starts_with("cvt.rn") || name.starts_with("cvt.f") ? effect::conversion
                                                                     : effect::arithmetic;
}

/// An unknown instruction gets no arithmetic, and fails only if it is run.
void decode(instruction& i) {
    i.effect = effect_of(i.name);
    if (i.name == "mov" || i.name == "ld.param" || i.name == "ld.const" ||
        i.name == "cvta.to.global") {
        i.arithmetic = [](u64 a, u64, u64) { return a; };
    } else if (i.name == "selp") {
        i.arithmetic = [](u64 a, u64 b, u64 c) { return c != 0 ? a : b; };
    } else if (i.effect == effect::arithmetic) {
        i.is_narrow_integer = !i.type.starts_with('f') && !i.type.ends_with("64");
        i.wraps = i.is_narrow_integer && i.name != "mul.wide" && i.name != "cvt.u64";
        arithmetic_table const& known = i.type == "f32"   ? real_arithmetic<float, std::uint32_t>()
                                        : i.type == "f64" ? real_arithmetic<double, u64>()
                                        : i.is_narrow_integer ? integer_arithmetic<32>()
                                                              : integer_arithmetic<64>();
        i.arithmetic = known.contains(i.name) ? known.at(i.name) : nullptr;
    }
}

class program {
  public:
    explicit program(std::string const& text) {
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("  .param")) {
                parameters.push_back(slot(line.substr(14, line.find_first_of(",)") - 14)));
            } else if (line.starts_with("  .const")) {
                std::istringstream list(line.substr(line.find('{') + 1));
                for (std::string each; list >> each;) {
                    constants_.push_back(each.substr(0, each.find_first_of(",}")));
                }
            } else if (line.ends_with(':')) {
                set(line.substr(0, line.size() - 1), code.size());
            } else if (line.starts_with("  ") && line[2] != '.') {
                parse(line);
            }
        }
    }

    std::size_t slot(std::string const& name) {
        auto const [entry, added] = slots_.try_emplace(name, initial.size());
        if (added) {
            initial.push_back(literal(name));
        }
        return entry->second;
    }

    void set(std::string const& name, u64 value) {
        std::size_t const at = slot(name);
        initial[at] = value;
    }

    std::vector<instruction> code;
    std::vector<word> initial;
    std::vector<std::size_t> parameters;

  private:
    static word literal(std::string const& text) {
        if (text.starts_with("0f") || text.starts_with("0d")) {
            return std::stoull(text.substr(2), nullptr, 16);
        }
        return text.find_first_of("-0123456789") == 0 ? word(std::stoull(text)) : std::nullopt;
    }

    void parse(std::string line) {
        instruction i;
        i.guard_negated = line.find('!') != std::string::npos;
        for (char& c : line) {
            c = std::strchr(",;{}[]+!", c) != nullptr ? ' ' : c;
        }
        std::istringstream words(line[2] == '@' ? line.substr(3) : line);
        if (line[2] == '@' && words >> i.name) {
            i.guard = slot(i.name);
        }
        words >> i.name;
        if (std::size_t const dot = i.name.rfind('.'); dot != std::string::npos) {
            i.type = i.name.substr(dot + 1);
            i.name.resize(dot);
        }
        for (std::string operand; words >> operand;) {
            if (std::size_t offset = 0; operand == "constants" && words >> offset) {
                operand = constants_.at(offset / sizeof(double));
            }
            i.operands.push_back(slot(operand));
        }
        decode(i);
        code.push_back(std::move(i));
    }

    std::map<std::string, std::size_t> slots_;
    std::vector<std::string> constants_;
};

/// Between a real number and a narrow or a whole one.
u64 conversion_result(instruction const& i, u64 a, u64 b) {
    if (i.name.ends_with("x2")) {
        scalar const to = i.name.ends_with(".f16x2") ? scalar::f16 : scalar::bf16;
        return to_bits(to, from_bits(scalar::f32, a)) << 16 |
               to_bits(to, from_bits(scalar::f32, b));
    }
    scalar const to = i.name.ends_with("f64") ? scalar::f64 : scalar::f32;
    if (i.type == "u32") {
        return to_bits(to, static_cast<double>(a));
    }
    std::string name = i.type;
    name[0] = name[0] == 's' ? 'i' : name[0];
    auto const from =
        static_cast<scalar>(std::ranges::find(scalar_names, name) - scalar_names.begin());
    return to_bits(to, from_bits(from, a));
}

class processor {
  public:
    processor(ir::function const& f, launch const& work, bool is_misaligned)
        : program_(print_ptx({f}, true)), work_(work), local_(work.local_bytes) {
        program_.set("tile", 0);
        program_.set("%nctaid.x", work.grid[0]);
        for (std::size_t i = 0; i < work.arguments.size(); ++i) {
            u64 value = 0;
            if (auto const* const pointer = std::get_if<device_pointer>(&work.arguments[i])) {
                ir::parameter const& p = f.parameters[i];
                bool const moves = is_misaligned && (p.port.real || p.port.may_be_unaligned);
                value = ((buffers_.size() + 1) << buffer_shift) +
                        (moves ? f.element_bytes(static_cast<int>(i), ir::type::real) : 0);
                buffers_.emplace_back(static_cast<host_buffer*>(pointer->value), value);
                // On CUDA the pointer itself has the offset, and the shift is never used.
                if (i + 1 < f.parameters.size() &&
                    f.parameters[i + 1].what == ir::parameter::kind::data_shift) {
                    value += pointer->offset;
                }
            } else {
                scalar_bytes const bytes = std::get<scalar_bytes>(work.arguments[i]);
                std::memcpy(&value, bytes.data(), bytes.size());
            }
            program_.initial[program_.parameters.at(i)] = value;
        }
    }

    void run_group(u64 group) {
        program_.set("%ctaid.x", group);
        std::vector<thread> threads;
        for (u64 t = 0; t < work_.block[0]; ++t) {
            program_.set("%tid.x", t);
            threads.push_back({program_.initial});
        }
        while (threads.front().next < program_.code.size()) {
            for (thread& t : threads) {
                run_to_barrier(t);
                expect(t.next == threads.front().next, "threads at different barriers");
            }
        }
    }

  private:
    static constexpr int buffer_shift = 48;

    struct thread {
        std::vector<word> slots;
        std::size_t next = 0;

        u64 operator[](std::size_t slot) const {
            word const& value = slots[slot];
            if (!value) {
                throw std::logic_error("a read of a register that nothing wrote");
            }
            return *value;
        }
    };

    void run_to_barrier(thread& t) {
        for (;;) {
            instruction const& i = program_.code[t.next++];
            if (i.effect == effect::none || (i.guard && (t[*i.guard] != 0) == i.guard_negated)) {
                continue;
            }
            expect(i.effect != effect::trap, "a wait for a group that has not started");
            if (i.effect == effect::stop) {
                return;
            }
            if (i.effect == effect::jump) {
                t.next = t[i.operands[0]];
            } else if (i.effect == effect::ticket) {
                take_ticket(t, i);
            } else if (i.effect == effect::access) {
                access(t, i);
            } else {
                t.slots[i.operands[0]] = result(t, i);
            }
        }
    }

    static u64 result(thread const& t, instruction const& i) {
        std::array<u64, 3> x = {};
        for (std::size_t n = 1; n < i.operands.size(); ++n) {
            x.at(n - 1) = t[i.operands[n]];
        }
        if (i.effect == effect::conversion) {
            return conversion_result(i, x[0], x[1]);
        }
        if (i.arithmetic == nullptr) {
            throw std::logic_error("an unknown instruction: " + i.name);
        }
        expect(!i.is_narrow_integer || (x[0] | x[1] | x[2]) >> 32 == 0,
               "an operand too wide for its instruction");
        u64 const value = i.arithmetic(x[0], x[1], x[2]);
        return i.wraps ? static_cast<std::uint32_t>(value) : value;
    }

    std::byte* locate(bool shared, u64 address, u64 size) {
        expect(address % size == 0, "a misaligned access");
        auto const [buffer, start] =
            shared ? std::pair(&local_, u64{0}) : buffers_.at((address >> buffer_shift) - 1);
        expect(buffer != nullptr && address >= start && address - start + size <= buffer->size(),
               "an access out of bounds");
        return buffer->data() + (address - start);
    }

    void take_ticket(thread& t, instruction const& i) {
        std::uint32_t count = 0;
        std::byte* const at = locate(false, t[i.operands[1]] + t[i.operands[2]], sizeof(count));
        std::memcpy(&count, at, sizeof(count));
        t.slots[i.operands[0]] = count;
        count = count >= t[i.operands[3]] ? 0 : count + 1;
        std::memcpy(at, &count, sizeof(count));
    }

    void access(thread& t, instruction const& i) {
        bool const loads = i.name.starts_with("ld.");
        std::size_t const count = i.operands.size() - 2;
        std::size_t const place = loads ? count : 0;
        u64 const size = std::stoull(i.type.substr(1)) / 8;
        std::byte* const at = locate(i.name.find("shared") != std::string::npos,
                                     t[i.operands[place]] + t[i.operands[place + 1]], size * count);
        for (std::size_t n = 0; n < count; ++n) {
            u64 value = 0;
            std::memcpy(&value, at + n * size, size);
            if (loads) {
                t.slots[i.operands[n]] = value;
                continue;
            }
            u64 const given = t[i.operands[2 + n]];
            value = i.name.ends_with(".inc") ? (value >= given ? 0 : value + 1) : given;
            std::memcpy(at + n * size, &value, size);
        }
    }

    program program_;
    launch const& work_;
    host_buffer local_;
    std::vector<std::pair<host_buffer*, u64>> buffers_; ///< Each with its first address.
};

} // namespace

} // namespace ptx

void interpret_ptx(ir::function const& f, launch const& work, bool is_misaligned) {
    ptx::processor machine(f, work, is_misaligned);
    for (std::uint64_t group = 0; group < work.grid[0]; ++group) {
        machine.run_group(scattered(group, work.grid[0]));
    }
}

} // namespace fftrig::testing
