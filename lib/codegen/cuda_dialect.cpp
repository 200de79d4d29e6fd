#include "codegen/cuda_callbacks.hpp"
#include "codegen/dialect.hpp"
#include "codegen/ptx_printer.hpp"
#include "core/text.hpp"
#include "fftrig/bad_configuration.hpp"

#include <algorithm>

namespace fftrig {

namespace {

/// Wide where the pointer allows it. The test is the same for all elements of a buffer.
constexpr char const* unaligned_access = R"(#ifndef FFTRIG_UNALIGNED
#define FFTRIG_UNALIGNED
#define FFTRIG_PAIR_ACCESS(T) \
inline T##2 load_pair(T* buffer, T* p) { \
  if ((size_t)buffer % sizeof(T##2) == 0) return __ldca((T##2*)p); \
  return {p[0], p[1]}; \
} \
inline void store_pair(T* buffer, T* p, T##2 v) { \
  if ((size_t)buffer % sizeof(T##2) == 0) __stwb((T##2*)p, v); \
  else p[0] = v.x, p[1] = v.y; \
}
FFTRIG_PAIR_ACCESS(float) FFTRIG_PAIR_ACCESS(double)
#endif
)";

class cuda_language : public dialect {
  public:
    [[nodiscard]] std::string prelude(ir::function const& f) const override {
        if (!f.callback_source.empty()) {
            return concat(unaligned_access, opencl_c_on_cuda);
        }
        auto const is_unaligned = [](ir::parameter const& p) { return p.port.may_be_unaligned; };
        return std::ranges::any_of(f.parameters, is_unaligned) ? unaligned_access : "";
    }

    [[nodiscard]] std::string conversions() const override {
        return R"cu(inline float fftrig_from_f16(unsigned bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"((unsigned short)bits));
  return x;
}
inline unsigned fftrig_to_f16(float x) {
  unsigned short h;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x));
  return h;
}
inline float fftrig_from_bf16(unsigned bits) { return __uint_as_float(bits << 16); }
inline unsigned fftrig_to_bf16(float x) {
  unsigned bits = __float_as_uint(x);
  return x != x ? 0x7fffu : (bits + 0x7fffu + (bits >> 16 & 1u)) >> 16;
}
)cu";
    }

    [[nodiscard]] std::string callbacks(std::string const& source) const override {
        // A vector literal that was not recognised would be a comma operator, which drops a value.
        return concat("namespace opencl_c {\n#pragma nv_diag_error 174\n#line 1 \"callbacks\"\n",
                      translate_to_cuda(source), "\n#line 1 \"generated\"\n}\n");
    }

    [[nodiscard]] std::string opening(ir::function const& f,
                                      std::string const& parameters) const override {
        if (f.lanes > 1) {
            throw bad_configuration(
                "CUDA has no vector arithmetic for a schedule of a cpu device; plan for a gpu");
        }
        std::string const element = real_type_name(f.fp) + "2";
        return concat("extern \"C\" __global__ void __launch_bounds__(", f.threads, ", ",
                      f.resident_groups, ")\n", f.name, '(', parameters, ") {\n",
                      f.local_elements == 0 ? ""
                                            : concat("  extern __shared__ double2 shared[];\n  ",
                                                     element, "* tile = (", element, "*)shared;\n"),
                      "  unsigned thread = threadIdx.x, group = blockIdx.x;\n#if __CUDA_ARCH__ >= ",
                      10 * oldest_overlapping_architecture, "\n  asm volatile(\"",
                      wait_for_earlier_kernel, ";\" ::: \"memory\");\n#endif\n");
    }

    [[nodiscard]] std::string_view integer(bool wide) const override {
        return wide ? "size_t" : "unsigned";
    }

    [[nodiscard]] std::string_view qualifier(ir::memory /*space*/) const override { return ""; }

    [[nodiscard]] std::string pair(std::string const& real_type, std::string const& re,
                                   std::string const& im) const override {
        return concat(real_type, "2{", re, ", ", im, '}');
    }

    [[nodiscard]] std::string_view barrier() const override { return "__syncthreads()"; }

    [[nodiscard]] std::string_view builtin(ir::builtin which) const override {
        return std::array{"thread", "group", "gridDim.x"}[static_cast<std::size_t>(which)];
    }

    [[nodiscard]] std::string take_ticket(std::string const& pointer,
                                          std::string const& last) const override {
        return concat("atomicInc(", pointer, ", ", last, ')');
    }

    [[nodiscard]] std::string use_counter(ir::statement const& s,
                                          std::string const& pointer) const override {
        if (s.what == ir::statement::kind::await) {
            // As in ptx_printer.cpp, only the first load and the last acquire.
            auto const read = [&](char const* order) {
                return concat("asm volatile(\"ld.", order,
                              R"(.gpu.global.u32 %0, [%1];" : "=r"(n) : "l"()", pointer,
                              R"() : "memory"); )");
            };
            return concat("{ unsigned n, polls = 0; ", read("acquire"), "if (n < ", s.limit,
                          "u) { do { if (++polls == ", ir::most_polls,
                          R"(u) asm volatile("trap;"); )", read("relaxed"), "} while (n < ",
                          s.limit, "u); ", read("acquire"), "} }");
        }
        return concat(R"(asm volatile("red.)",
                      s.what == ir::statement::kind::signal ? "release" : "relaxed",
                      R"(.gpu.global.inc.u32 [%0], )", s.limit, R"(;" :: "l"()", pointer,
                      R"() : "memory");)");
    }

    [[nodiscard]] std::string load(ir::port const& port, std::string const& buffer,
                                   std::string const& pointer) const override {
        if (port.may_be_unaligned) {
            return concat("load_pair(", buffer, ", ", pointer, ')');
        }
        return concat(port.streaming ? "__ldcs(" : "*(", pointer, ')');
    }

    [[nodiscard]] std::string store(ir::port const& port, std::string const& buffer,
                                    std::string const& pointer,
                                    std::string const& value) const override {
        if (port.may_be_unaligned) {
            return concat("store_pair(", buffer, ", ", pointer, ", ", value, ')');
        }
        return port.streaming ? concat("__stcs(", pointer, ", ", value, ')')
                              : concat("*(", pointer, ") = ", value);
    }

    [[nodiscard]] std::string call(std::string const& callback, std::string const& arguments,
                                   bool returns) const override {
        std::string const text = concat("FFTRIG_CALL(", callback, ")(", arguments, ')');
        return returns ? concat("fftrig_from_user(", text, ')') : text;
    }
};

class assembly_language final : public cuda_language {
  public:
    explicit constexpr assembly_language(bool overlaps) : overlaps_(overlaps) {}

    [[nodiscard]] std::string print(std::vector<ir::function> const& functions) const override {
        bool const needs_c = std::ranges::any_of(functions, [](ir::function const& f) {
            return !f.callback_source.empty() || f.lanes > 1;
        });
        return needs_c ? dialect::print(functions) : print_ptx(functions, overlaps_);
    }

  private:
    bool overlaps_;
};

} // namespace

dialect const& cuda_dialect() {
    static constexpr cuda_language instance;
    return instance;
}

dialect const& dialect_for_cuda(std::uint64_t architecture) {
    static constexpr assembly_language plain(false);
    static constexpr assembly_language overlapping(true);
    if (architecture < oldest_ptx_architecture) {
        return cuda_dialect();
    }
    return architecture < oldest_overlapping_architecture ? plain : overlapping;
}

} // namespace fftrig
