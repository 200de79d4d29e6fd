#include "harness/device/catalogue.hpp"
#include "harness/process/worker.hpp"
#include "lib/tests/caches/sandbox.hpp"
#include "verify/tests/devices.hpp"

#include <fftrig/generator.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/kernel_override.hpp>
#include <fftrig/parser.hpp>
#include <fftrig/tune/tuning_file.hpp>

#include <catch_compat.hpp>

#include <clocale>
#include <locale>
#include <unordered_map>

namespace fftrig::verify::tests {
namespace {

/// What a user would write: the two functions and no more.
class counting_cache final : public jit_cache {
  public:
    [[nodiscard]] shared_handle<module_handle_t> get(jit_cache_key const& key) const override {
        auto const found = modules_.find(key);
        return found == modules_.end() ? shared_handle<module_handle_t>() : found->second;
    }
    void store(jit_cache_key const& key, shared_handle<module_handle_t> mod) override {
        modules_[key] = std::move(mod);
        ++stores;
    }

    int stores = 0;

  private:
    std::unordered_map<jit_cache_key, shared_handle<module_handle_t>, jit_cache_key_hash> modules_;
};

/// Numbers look like 1.024,5 while it lives.
class continental_locale {
  public:
    continental_locale()
        : previous_(std::locale::global({std::locale::classic(), new punctuation})) {
        std::setlocale(LC_NUMERIC, "de_DE.UTF-8"); // For printf too, where it is installed.
    }
    ~continental_locale() { std::locale::global(previous_); }

  private:
    struct punctuation : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] char do_thousands_sep() const override { return '.'; }
        [[nodiscard]] std::string do_grouping() const override { return "\3"; }
    };

    std::locale previous_;
};

} // namespace

TEST_CASE("a user's cache serves a second plan, whatever its batch", "[cache]") {
    on_each_device([](verifier& v) {
        counting_cache cache;
        expect_right(v, parse_fft_descriptor("scfo8*50000"), {.cache = &cache});
        CHECK(cache.stores == 1);
        expect_right(v, parse_fft_descriptor("scfo8*50001"), {.cache = &cache});
        CHECK(cache.stores == 1);
        expect_right(v, parse_fft_descriptor("scbo8*50000"), {.cache = &cache});
        CHECK(cache.stores == 2);
    });
}

TEST_CASE("a plan outlives the cache that it came from", "[cache]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor("scfo8*50000");
        auto cache = std::make_unique<jit_cache_all>();
        auto const plan = v.dev().make_plan(cfg, {.cache = cache.get()});
        CHECK(cache->kernel_names().size() == 1);
        cache.reset();
        trial t = v.make_trial(cfg);
        expect_ok(t.judge([&] { plan->execute(t.input(), t.output()); }), cfg);
    });
}

TEST_CASE("two contexts can use one cache", "[cache]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor("scfo8*50000");
        verifier other(open_device(v.dev().description().id));
        jit_cache_all cache;
        for (verifier* each : {&v, &other, &v, &other}) {
            expect_right(*each, cfg, {.cache = &cache});
        }
        CHECK(cache.kernel_names().size() == 1);
    });
}

TEST_CASE("threads can make and execute plans that share a module", "[cache]") {
    on_each_device([](verifier& v) {
        configuration const cfg = parse_fft_descriptor("scfo8*50000");
        constexpr std::size_t threads = 4;
        std::vector<trial> trials;
        std::vector<buffer> results;
        for (std::size_t i = 0; i < threads; ++i) {
            trials.push_back(v.make_trial(cfg, {.reference = {.seed = i}}));
            trials[i].reset();
            results.push_back(v.dev().allocate(output_layout(cfg).span_bytes()));
        }
        jit_cache_all cache;
        std::vector<std::unique_ptr<device_plan>> plans(threads);
        in_parallel(threads, [&](auto i) { plans[i] = v.dev().make_plan(cfg, {.cache = &cache}); });
        CHECK(cache.kernel_names().size() == 1);

        // Arguments that raced would pair one thread's input with another's output.
        for (int round = 0; round < 10; ++round) {
            in_parallel(threads, [&](auto i) { plans[i]->execute(trials[i].input(), results[i]); });
            for (std::size_t i = 0; i < threads; ++i) {
                trial& t = trials[i];
                expect_ok(t.judge([&] { v.dev().copy(t.output(), results[i], results[i].bytes); }),
                          cfg);
                t.reset();
            }
        }
    });
}

TEST_CASE("a locale with a decimal comma and digit grouping changes nothing", "[cache]") {
    on_each_device([](verifier& v) {
        configuration cfg = parse_fft_descriptor("srfo1200*1000");
        cfg.scale = 1234.5;
        jit_cache_all plain;
        jit_cache_all continental;
        expect_right(v, cfg, {.cache = &plain});

        fftrig::tests::temporary_folder const folder;
        auto const source_and_files = [&] {
            std::ostringstream text;
            generate_fft_kernels(text, {cfg}, v.dev().description().info);
            override_store overrides;
            overrides.register_kernel(parse_fft_descriptor("scfo1200*1000"),
                                      {source_language::cuda, "k", "k", {1234.5}, {1000, 1, 1}});
            overrides.save(folder / "overrides");
            overrides.load(folder / "overrides");
            overrides.save(folder / "overrides");
            tune::tuning_file tuning;
            tuning.put({1000,
                        v.dev().description().info,
                        "",
                        "scfo1200",
                        {{{"a", 1000}}},
                        "00000000",
                        1234.5,
                        1234.5});
            return text.str() + fftrig::tests::contents_of(folder / "overrides") +
                   tune::tuning_file::parse(tuning.to_string(), "").to_string();
        };
        std::string const plain_text = source_and_files();

        continental_locale const locale;
        CHECK(source_and_files() == plain_text);
        expect_right(v, cfg, {.cache = &continental});
        CHECK(continental.kernel_names() == plain.kernel_names());
        CHECK(cfg.to_string() == "srfo1200*1000");
    });
}

} // namespace fftrig::verify::tests
