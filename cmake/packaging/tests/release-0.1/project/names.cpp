// Uses the public names that the examples and the manual leave out. What needs no device runs and
// is checked. The functions in `linked` are never called: they must compile and link. Functions are
// called and their addresses never taken, so they may gain overloads and defaults.
#undef NDEBUG

#include <fftrig/aot_bundle.hpp>
#include <fftrig/aot_cache.hpp>
#include <fftrig/bad_configuration.hpp>
#include <fftrig/cache_counts.hpp>
#include <fftrig/cl/api.hpp>
#include <fftrig/cl/device.hpp>
#include <fftrig/cl/error.hpp>
#include <fftrig/cl/make_plan.hpp>
#include <fftrig/cl/online_compiler.hpp>
#include <fftrig/cl/tune.hpp>
#include <fftrig/configuration.hpp>
#include <fftrig/describe.hpp>
#include <fftrig/device_info.hpp>
#include <fftrig/disk_cache.hpp>
#include <fftrig/generator.hpp>
#include <fftrig/jit_cache.hpp>
#include <fftrig/jit_cache_all.hpp>
#include <fftrig/kernel_override.hpp>
#include <fftrig/layered_cache.hpp>
#include <fftrig/layout.hpp>
#include <fftrig/module_format.hpp>
#include <fftrig/parser.hpp>
#include <fftrig/plan.hpp>
#include <fftrig/plan_options.hpp>
#include <fftrig/shared_handle.hpp>
#include <fftrig/source_language.hpp>
#include <fftrig/tensor_indexer.hpp>
#include <fftrig/text_file.hpp>
#include <fftrig/tune/argument.hpp>
#include <fftrig/tune/computation.hpp>
#include <fftrig/tune/compute_device.hpp>
#include <fftrig/tune/compute_interface.hpp>
#include <fftrig/tune/space.hpp>
#include <fftrig/tune/transform.hpp>
#include <fftrig/tune/tuner.hpp>
#include <fftrig/tune/tuning_file.hpp>
#include <fftrig/user_module.hpp>
#ifdef FFTRIG_HAS_CUDA
#include <fftrig/cuda/device.hpp>
#include <fftrig/cuda/error.hpp>
#include <fftrig/cuda/make_plan.hpp>
#include <fftrig/cuda/online_compiler.hpp>
#include <fftrig/cuda/tune.hpp>
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
#include <fftrig/ze/device.hpp>
#include <fftrig/ze/error.hpp>
#include <fftrig/ze/loader.hpp>
#include <fftrig/ze/make_plan.hpp>
#include <fftrig/ze/offline_compiler.hpp>
#include <fftrig/ze/online_compiler.hpp>
#include <fftrig/ze/tune.hpp>
#endif
#ifdef FFTRIG_HAS_SYCL
#include <fftrig/sycl/device.hpp>
#include <fftrig/sycl/make_plan.hpp>
#include <fftrig/sycl/online_compiler.hpp>
#endif

#include <cassert>
#include <iostream>
#include <sstream>
#include <type_traits>

#if defined(CUDA_IS_DUE) && !defined(FFTRIG_HAS_CUDA)
#error "fftrig::fftrig does not define FFTRIG_HAS_CUDA"
#endif
#if defined(LEVEL_ZERO_IS_DUE) && !defined(FFTRIG_HAS_LEVEL_ZERO)
#error "fftrig::fftrig does not define FFTRIG_HAS_LEVEL_ZERO"
#endif

// There is no using-directive, so that no later name in fftrig can clash with one here.
namespace f = fftrig;
namespace t = fftrig::tune;
using bytes = std::vector<std::uint8_t>;
using strings = std::vector<std::string>;
using module_handle = f::shared_handle<f::module_handle_t>;

/// The arguments must convert to `T`.
template <typename T, typename... Given>
void gives(Given&&...) {
    static_assert((std::is_convertible_v<Given, T> && ...));
}

template <typename Error, typename Call>
bool throws(Call call) {
    try {
        call();
    } catch (Error const&) {
        return true;
    }
    return false;
}

template <typename T>
std::string printed(T const& value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

f::device_info const gpu = {1024, {16, 32}, 131072, f::device_type::gpu};

void configurations() {
    static_assert(int(f::precision::f32) == 4 && int(f::precision::f64) == 8);
    static_assert(int(f::direction::forward) == -1 && int(f::direction::backward) == 1);
    static_assert(f::to_precision<float>::value == f::precision::f32);
    static_assert(f::to_precision_v<double> == f::precision::f64);
    static_assert(f::max_fft_dim == 3 && f::max_tensor_dim == 5 && f::max_small_batch == 64);
    static_assert(std::is_same_v<f::tensor_extents, std::array<std::size_t, 5>>);
    static_assert(std::is_base_of_v<std::runtime_error, f::bad_configuration>);

    f::user_module const user = {"text", 4, "load", nullptr, f::kernel_language::opencl_c, true};
    assert(user && !f::user_module{} && *user.data == 't' && user.length == 4);
    assert(*user.load_function == 'l' && !user.store_function && user.takes_user_data);
    assert(user.language == f::kernel_language::opencl_c);

    f::configuration const all = {1,
                                  {1, 16, 32},
                                  f::precision::f64,
                                  f::direction::backward,
                                  f::transform_type::c2c,
                                  {1, 1, 20},
                                  {1, 2, 32},
                                  {},
                                  f::placement::out_of_place,
                                  f::normalization::by_sqrt_points,
                                  3.0};
    assert(all.dim == 1 && all.shape[2] == 32 && all.fp == f::precision::f64 && !all.callbacks);
    assert(all.dir == f::direction::backward && all.istride[2] == 20 && all.ostride[1] == 2);
    assert(all.placement == f::placement::out_of_place && all.scale == 3.0);
    assert(all.normalization == f::normalization::by_sqrt_points && f::output_factor(all) == 0.75);
    assert(!f::strides_allow_in_place(all) && f::is_small_batch(all));
    f::validate(all);
    for (char const* descriptor : {"dcbo16*32i1,1,20o1,2,32", "drbo4.5x6*7", "scfi2x3x4*5"}) {
        f::configuration const parsed = f::parse_fft_descriptor(descriptor);
        assert(parsed.to_string() == descriptor && printed(parsed) == descriptor);
    }
    assert(f::parse_fft_descriptor("SCFI8").placement == f::placement::in_place);

    f::configuration real = {
        1, {2, 6, 3}, f::precision::f32, f::direction::forward, f::transform_type::r2c};
    assert(real.placement == f::placement::either && real.normalization == f::normalization::none);
    assert(real.istride[2] == 16 && real.ostride[2] == 8 && f::strides_allow_in_place(real));
    real.set_strides_default(false);
    assert(real.istride[2] == 12 &&
           real.istride == f::default_istride(1, real.shape, real.type, false));
    assert(real.ostride == f::default_ostride(1, real.shape, real.type, false));
    f::side_layout const in = f::input_layout(real);
    assert(in.rank == 3 && in.shape[1] == 6 && in.stride[1] == 2 && !in.is_complex);
    assert(in.element_size == 4 && in.size() == 36 && f::output_layout(real).span_bytes() == 192);
    assert((f::side_layout{3, {1, 4, 2}, {1, 1, 4}, true, 8}.span_bytes() == 64));
    assert(f::points_per_transform(real) == 6 && f::to_string(real.type) == std::string("r2c"));
    real.dim = 0;
    assert(throws<f::bad_configuration>([&] { f::validate(real); }));
    assert(throws<std::runtime_error>([] { f::parse_fft_descriptor("scfo64*"); }));

    f::device_info const info = {256, {8, 32}, 4096, f::device_type::cpu, 512};
    assert(info.max_work_group_size == 256 && info.subgroup_sizes.size() == 2);
    assert(info.local_memory_size == 4096 && info.handover_cache_size == 512 && info != gpu);
    assert(info.min_subgroup_size() == 8 && info.max_subgroup_size() == 32);
    assert(info.register_space_min() <= info.register_space_max());
    assert(printed(info.type) == "cpu" && printed(f::device_type::custom) == "custom");
    assert(f::parse_device_info("{1024, {16, 32}, 131072, gpu}") == gpu);
    assert(f::parse_device_info(info.to_string()) == info && printed(gpu) == gpu.to_string());

    f::plan_profile profile = {1, 2, 3, 4, 5, 6};
    assert(profile.planning_s == 1 && profile.generation_s == 2 && profile.compilation_s == 3);
    assert(profile.loading_s == 4 && profile.tables_s == 5 && profile.compilations == 6);
    f::plan_options const options = {nullptr, true, gpu, &profile};
    assert(!options.cache && options.external_workspace && options.device == gpu);
    assert(options.profile == &profile);
    assert(!f::opencl_plan{} &&
           throws<std::logic_error>([] { (void)f::opencl_plan{}.describe(); }));
}

void indexers() {
    constexpr f::tensor_indexer<int, 3> x(f::tensor_indexer<int, 3>::multi_idx_t{2, 3, 4});
    static_assert(x(1, 2, 3) == 23 && x({1, 0, 0}) == 12 && x.size() == 24 && x.dim() == 3);
    static_assert(x.shape()[1] == 3 && x.shape(2) == 4 && x.stride()[0] == 12 && x.stride(1) == 4);
    static_assert(x.may_fuse() && x.may_fuse<1, 2>() && x.fused<0, 1>().shape(0) == 6);
    constexpr std::array<int, 2> parts = {2, 2};
    static_assert(x.may_reshape_mode(2, parts) && x.reshaped_mode(2, parts).stride(2) == 2);
    static_assert(f::fit_array<3>(parts, 7)[2] == 7 && f::vector_indexer<int>().size() == 0);
    static_assert(f::matrix_indexer<int, f::layout::row_major>(parts)(1, 0) == 2);
    f::matrix_indexer<int, f::layout::col_major> const padded({2, 3}, {1, 4});
    assert(throws<std::invalid_argument>([&] { (void)padded.fused(); }));
}

void generators() {
    f::configuration const tiny = f::parse_fft_descriptor("scfo4*1000");
    std::ostringstream source;
    for (strings const& names :
         {f::generate_fft_kernels(source, {tiny}, gpu),
          f::generate_fft_kernels(source, {tiny}, gpu, f::source_language::cuda)}) {
        assert(source.str().find(names.at(0)) != std::string::npos);
    }
    assert(!f::describe_passes(tiny, gpu).empty());

    f::small_batch_configuration const s = f::configure_small_batch_fft(tiny, gpu);
    f::small_batch_configuration const small = {s.direction,
                                                s.M,
                                                s.Mb,
                                                s.N,
                                                s.Kb,
                                                s.sgs,
                                                s.fp,
                                                s.type,
                                                s.istride,
                                                s.ostride,
                                                s.inplace_unsupported,
                                                s.load_function,
                                                s.store_function,
                                                s.device,
                                                s.work_group_size};
    assert(small.N == 4 && small.direction == -1 && small.identifier() == s.identifier());
    f::generate_small_batch_fft(source, small);
    f::generate_small_batch_fft(source, small, "my_small");

    f::factor2_slm_configuration const l =
        f::configure_factor2_slm_fft(f::parse_fft_descriptor("scbo256*1000"), gpu);
    f::factor2_slm_configuration const local = {l.direction,
                                                l.M,
                                                l.Mb,
                                                l.N,
                                                l.factorization,
                                                l.Nb,
                                                l.Kb,
                                                l.sgs,
                                                l.fp,
                                                l.type,
                                                l.istride,
                                                l.ostride,
                                                l.inplace_unsupported,
                                                l.load_function,
                                                l.store_function,
                                                l.device,
                                                l.work_group_size};
    assert(local.N == 256 && local.direction == 1 && local.identifier() == l.identifier());
    f::generate_factor2_slm_fft(source, local);
    f::generate_factor2_slm_fft(source, local, "my_local");
    gives<std::vector<std::byte>>(f::kernel_tables(local));
    for (std::string const& name :
         strings{s.identifier(), l.identifier(), "my_small", "my_local"}) {
        assert(source.str().find(name) != std::string::npos);
    }
}

struct least_cache : f::jit_cache {
    module_handle get(f::jit_cache_key const&) const override { return kept; }
    void store(f::jit_cache_key const&, module_handle mod) override { kept = mod; }
    module_handle kept;
};

struct full_cache : least_cache {
    f::binary_lookup find_binary(f::binary_key const&, bool) override {
        return {{1, 2}, [](bytes const&) {}};
    }
    std::shared_ptr<void const> get_part(f::jit_cache_key const& key) const override {
        return jit_cache::get_part(key);
    }
    void store_part(f::jit_cache_key const& key, std::shared_ptr<void const> const& part) override {
        jit_cache::store_part(key, part);
    }
    std::shared_ptr<f::kernel_override const>
    find_override(std::string const& descriptor, f::source_language language) const override {
        return jit_cache::find_override(descriptor, language);
    }
    std::string explain_miss(f::jit_cache_key const& key) const override {
        return jit_cache::explain_miss(key);
    }
};

void caches() {
    f::jit_cache_key const key = {"kernel", 1, 2};
    assert(key.kernel_name == "kernel" && key.device_id == 1 && key.context_id == 2 && key == key);
    gives<std::size_t>(f::jit_cache_key_hash{}(key));
    f::binary_key const binary = {"kernel", "platform", "scfo4"};
    assert(binary.kernel_name == "kernel" && binary.platform == "platform" &&
           binary.descriptor == "scfo4");
    f::cache_counts const counts = {3, 2, 1};
    assert(counts.lookups == 3 && counts.hits == 2 && counts.stores == 1);
    module_handle const handle(7, [](f::module_handle_t) {});

    least_cache least;
    full_cache full;
    f::jit_cache_all memory;
    f::layered_cache layers(std::vector<f::jit_cache*>{&memory, nullptr, &least, &full});
    assert(!layers.get(key));
    layers.store(key, handle);
    layers.store_part(key, std::make_shared<int>());
    assert(least.kept.get() == 7 && memory.get(key).get() == 7 && memory.get_part(key));
    assert(memory.kernel_names() == strings{"kernel"} && layers.counts().stores == 1);
    assert(layers.find_binary(binary, false).binary.size() == 2 &&
           full.find_binary(binary, false).keep);

    f::aot_module const mod = {handle, {"kernel"}, 1, 2, ""};
    assert(mod.mod && mod.kernel_names.count("kernel") && mod.device_id == 1 &&
           mod.context_id == 2 && mod.why_empty.empty());
    f::aot_cache aot;
    aot.register_module(mod);
    assert(f::aot_cache(aot).get(key).get() == 7 && !aot.get({"other", 1, 2}));

    bytes const bundle = f::pack_aot_bundle({{"pvc", f::module_format::spirv, {"kernel"}, {1, 2}}});
    assert(f::is_aot_bundle(bundle.data(), bundle.size()));
    f::aot_binary const back = f::unpack_aot_bundle(bundle.data(), bundle.size()).at(0);
    assert(back.architecture == "pvc" && back.format == f::module_format::spirv);
    assert(back.kernel_names == strings{"kernel"} && back.image == (bytes{1, 2}));

    f::disk_cache_options const limits = {1 << 20, true};
    assert(limits.size_limit == 1 << 20 && limits.read_only);
    assert(f::disk_cache_options::from_environment().size_limit == 3 << 20); // FFTRIG_CACHE_SIZE
    f::disk_cache disk("binaries", {1 << 20, false});
    disk.find_binary(binary, true).keep({4, 5});
    assert(disk.find_binary(binary, true).binary == (bytes{4, 5}) && disk.folder() == "binaries");
    f::disk_entry const e = disk.entries().at(0);
    assert((f::disk_entry{e.path, e.bytes, e.last_used, e.is_intact, e.key}.is_intact));
    assert(disk.clear() == 1 && disk.entries().empty());

    f::override_store store;
    store.register_kernel(f::parse_fft_descriptor("scfo2*3"),
                          {f::source_language::cuda,
                           "void name() {}\n",
                           "name",
                           {f::plan_pointer::in, f::plan_pointer::out, f::plan_pointer::user,
                            std::uint32_t{1}, std::uint64_t{2}, 3.0F, 4.0},
                           {5, 1, 1},
                           {6, 1, 1},
                           8});
    store.save("overrides.txt");
    store.clear();
    assert(store.size() == 0);
    store.load("overrides.txt");
    store.disable();
    assert(!store.is_enabled() && !store.find_override("scfo2*3", f::source_language::cuda));
    store.enable();
    f::kernel_override const k = *store.find_override("scfo2*3", f::source_language::cuda);
    assert(k.language == f::source_language::cuda && k.kernel_name == "name" &&
           k.source == "void name() {}\n");
    assert(k.parameters.at(6) == f::kernel_parameter(4.0) && k.grid[0] == 5 && k.block[0] == 6);
    assert(k.shared_bytes == 8 && store.counts().hits == 1);

    f::write_file("text.txt", "a\r\nb");
    assert(f::read_text_file("text.txt", 100) == "a\nb");
    assert(throws<std::runtime_error>([] { f::read_text_file("text.txt", 2); }));
}

void tuning() {
    t::space space;
    space.add("A", {1, 2}).add("B", {3, 4}).require(t::space::constraint([](t::setting const& s) {
        return s["A"] == 2;
    }));
    t::setting const s = {{{"A", 2}, {"B", 3}}};
    assert(space.size() == 4 && space.at(1) == s && space.at(0) != s && space.index_of(s) == 1U);
    assert(space.allows(s) && !space.allows(space.at(0)) && s.to_string() == "A=2 B=3");
    t::parameter const p = {space.parameters().at(1).name, space.parameters().at(1).values};
    assert(p.name == "B" && p.values.at(0) == s.values.at("B"));

    using kind = t::argument::kind;
    t::argument const a = {kind::user_buffer, 8, nullptr, &space, true};
    assert(a.what == kind::user_buffer && a.bytes == 8 && !a.contents && a.user_memory == &space &&
           a.is_buffer_object);
    assert(t::scalar(1).what == kind::scalar && t::local_memory(4).what == kind::local_memory);
    assert(t::unified_buffer(bytes{1}).what == kind::unified_buffer &&
           t::scratch_buffer(4).what == kind::buffer);
    assert(t::user_buffer(cl_mem{}, 4).is_buffer_object &&
           !t::user_buffer(&space, 4).is_buffer_object);

    t::kernel const k = {"name", "source", t::launch_size{t::extent{2, 3, 4}, {5}}, {"a"}, 16};
    assert(k.name == "name" && k.source == "source" && k.arguments.size() == 1 &&
           k.dynamic_shared_bytes == 16);
    assert(k.size.global.y == 3 && k.size.global.z == 4 && k.size.local.x == 5);
    t::computation const c = {space, t::argument_map{{"a", a}},
                              [&](t::setting const&) {
                                  return t::candidate{{k}, t::launcher()};
                              },
                              t::validator([](t::compute_interface&, std::function<void()> const&) {
                                  return std::string();
                              }),
                              [](t::setting const&) { return std::string("same"); }};
    assert(c.identify(s) == "same" && c.make_candidate(s).kernels.size() == 1 &&
           !c.make_candidate(s).launch);

    t::kernel_profile const kp = {"name", 1, 2, 3, 4, 5, 6, {{"counter", 7}}, "why"};
    assert(kp.kernel == "name" && kp.device_seconds == 1 && kp.registers == 2U &&
           kp.local_bytes == 3);
    assert(kp.private_bytes == 4 && kp.max_group_size == 5 && kp.resident_groups == 6U);
    assert(kp.counters.at("counter") == 7 && kp.why_no_counters == "why");
    t::result const r = {s, "identity", t::status::wrong, "message", 2, {kp}};
    assert(r.identity == "identity" && r.message == "message" && r.seconds == 2 &&
           r.profiles.size() == 1);
    assert(
        (strings{t::to_string(t::status::ok), t::to_string(r.status)} == strings{"ok", "wrong"}));
    gives<t::status>(t::status::build_failed, t::status::launch_failed);
    gives<t::strategy>(t::strategy::exhaustive, t::strategy::local);

    t::search_options const o = {t::strategy::random,
                                 2,
                                 t::stop_condition{3, 4, 5, 6},
                                 7,
                                 true,
                                 t::counter_names(strings{"counter"}),
                                 8,
                                 {"skipped"},
                                 [](std::vector<t::setting> const&) {},
                                 [](t::result const&) {}};
    assert(o.strategy == t::strategy::random && o.seed == 2 && o.repetitions == 7 && o.profile &&
           o.jobs == 8);
    assert(o.stop.candidates == 3 && o.stop.seconds == 4 && o.stop.target_seconds == 5 &&
           o.stop.repeats == 6);
    assert(o.counters->size() == 1 && o.skip.count("skipped") && o.on_start && o.on_result);

    t::tuning_entry const e = {1,          gpu, "name", "scfo64*1000", {},
                               "00ff00ff", 2,   3,      {"00ff00ff"},  {}};
    assert(e.device_id == 1 && e.device_name == "name" && e.descriptor == "scfo64*1000" &&
           e.kernels == "00ff00ff");
    assert(e.seconds == 2 && e.default_seconds == 3 && e.tried.size() == 1 && e.failed.empty() &&
           t::is_stale(e));
    t::checkpoint const reached = {{s}, e};
    t::resumption const resume = {t::tuning_file{}, reached.suspects, [](t::checkpoint const&) {}};
    assert(reached.entry.device == gpu && resume.suspects.at(0) == s && resume.on_checkpoint);
    assert(!resume.earlier.find(f::parse_fft_descriptor(e.descriptor), gpu, std::nullopt));
}

namespace linked {

template <typename Plan>
void any_plan(Plan plan, void const* in, void* out) {
    gives<bool>(static_cast<bool>(plan), static_cast<bool>(Plan{}));
    gives<std::size_t>(std::as_const(plan).workspace_size());
    gives<std::string>(std::as_const(plan).describe());
    plan.set_workspace(out);
    plan.set_user_data(out);
    plan.execute(in, out);
    plan.execute(out, out);
    plan.execute(out);
}

template <typename Plan, typename Memory, typename Event>
void with_events(Plan plan, Memory data, Event event) {
    static_assert(std::is_same_v<typename Plan::event_t, Event>);
    std::vector<Event> const events;
    gives<Event>(plan.execute(data), plan.execute(data, event), plan.execute(data, events),
                 plan.execute(data, {event, event}), plan.execute(data, data),
                 plan.execute(data, data, event), plan.execute(data, data, events),
                 plan.execute(data, data, {event, event}));
}

void opencl(f::configuration const& cfg, cl_command_queue queue, cl_context context,
            cl_device_id device, f::jit_cache* cache, cl_mem buffer, void* data, cl_event event,
            bytes const& b) {
    gives<f::opencl_plan>(f::make_plan(cfg, queue, nullptr),
                          f::make_plan(cfg, queue, context, device),
                          f::make_plan(cfg, queue, context, device, cache),
                          f::make_plan(cfg, queue, f::plan_options{cache}));
    f::opencl_plan plan = f::make_plan(cfg, queue);
    any_plan(plan, data, data);
    any_plan<f::plan<cl_event>>(plan, data, data);
    with_events(plan, buffer, event);
    with_events(plan, data, event);
    with_events<f::plan<cl_event>>(plan, data, event);
    plan.set_workspace(buffer);
    plan.set_user_data(buffer);
    f::warm_cache({cfg}, queue, nullptr);
    gives<f::device_info>(f::get_device_info(device));
    gives<std::uint64_t>(f::get_device_id(device));
    cl_program program = f::cl::build_kernel_bundle("source", context, device);
    gives<cl_program>(
        f::cl::build_kernel_bundle("source", context, device, {"option"}, {"extension"}),
        f::cl::build_kernel_bundle(b.data(), b.size(), f::module_format::native, context, device));
    gives<cl_kernel>(f::cl::create_kernel(program, "name"));
    gives<bytes>(f::cl::get_native_binary(program, device));
    gives<f::aot_binary>(f::cl::compile_aot({cfg}, context, device));
    gives<t::compute_device>(f::cl::make_compute_device(context, device, 3));
    gives<std::runtime_error>(f::cl::error("what", CL_INVALID_VALUE));
    f::cl::check(f::cl::error("what", 0).status_code(), f::cl::cl_status_to_string(0));
}

void tuner(t::compute_device const& device, t::computation const& what, t::setting const& s,
           f::configuration const& cfg, t::argument const& a, void* host) {
    gives<f::device_info>(device.info());
    gives<std::uint64_t>(device.id());
    gives<f::source_language>(device.language());
    t::tuner first(device, what);
    t::tuner tuner(std::move(first));
    tuner = t::tuner(device, what, {});
    gives<t::result>(tuner.measure(s), *tuner.best());
    tuner.run(s);
    gives<t::setting>(tuner.run_online(), tuner.run_online({{"a", a}}));
    tuner.download("a", host, 4);
    t::transform_data const data = {a, a, what.validate};
    gives<t::argument>(data.input, data.output);
    gives<t::validator>(data.validate);
    gives<t::tuning_entry>(t::tune_transform(device, cfg, data, {}),
                           t::tune_transform(device, cfg, data, {}, t::resumption{}));
}

void launcher(t::compute_interface& d, void* host) {
    t::queue_id const queue = d.all_queues().at(0);
    t::launch_size const size = d.default_size("k");
    gives<t::run_mode>(d.mode(), t::run_mode::running, t::run_mode::offline_tuning,
                       t::run_mode::online_tuning, t::run_mode::validation);
    d.run_kernel("k");
    d.run_kernel("k", size);
    t::action const pending = {d.run_kernel_async("k", queue).event};
    d.wait(pending);
    gives<t::kernel_profile>(d.profile_kernel("k"), d.profile_kernel("k", size));
    gives<unsigned>(d.is_profiling(), d.remaining_profiling_runs());
    d.synchronize_queue(queue);
    d.synchronize_queues();
    d.synchronize_device();
    d.change_arguments("k", {"a", "b"});
    d.upload_buffer("a");
    d.download_buffer("a", host, 4);
    d.update_buffer("a", host, 4);
    gives<t::action>(
        d.upload_buffer_async("a", queue), d.download_buffer_async("a", host, 4, queue),
        d.update_buffer_async("a", host, 4, queue), d.copy_buffer_async("a", "b", 4, queue));
    d.resize_buffer("a", 4, d.has_buffer("a") ? t::contents::keep : t::contents::discard);
    d.release_buffer("a");
    gives<void*>(d.unified_memory("a"));
}

#ifdef FFTRIG_HAS_CUDA
void cuda(f::configuration const& cfg, CUstream stream, CUcontext context, CUdevice device,
          f::jit_cache* cache, void* data, bytes const& b) {
    any_plan<f::cuda_plan>(f::make_plan(cfg, stream), data, data);
    gives<f::cuda_plan>(f::make_plan(cfg, stream, cache), f::make_plan(cfg, stream, nullptr),
                        f::make_plan(cfg, stream, f::plan_options{cache}));
    f::warm_cache({cfg}, stream, cache);
    gives<f::device_info>(f::get_device_info(device), f::cuda::architecture_info(90));
    gives<std::string>(f::cuda::architecture_name(f::get_device_id(device)));
    gives<bytes>(f::cuda::compile_to_native("source", 90),
                 f::cuda::compile_to_native("source", 90, {"option"}));
    CUmodule mod = f::cuda::build_kernel_bundle("source", context, device);
    gives<CUmodule>(
        f::cuda::build_kernel_bundle("source", context, device, {"option"}, {"extension"}),
        f::cuda::build_kernel_bundle(b.data(), b.size(), f::module_format::native, context,
                                     device));
    gives<CUfunction>(f::cuda::create_kernel(mod, "name"));
    gives<f::aot_binary>(f::cuda::compile_aot({cfg}, 90), f::cuda::compile_aot({cfg}, 90, gpu));
    gives<t::compute_device>(f::cuda::make_compute_device(context, 3));
    gives<std::runtime_error>(f::cuda::error("what", f::cuda::error("what", 1).status_code()));
}
#endif

#ifdef FFTRIG_HAS_LEVEL_ZERO
void level_zero(f::configuration const& cfg, ze_command_list_handle_t list,
                ze_context_handle_t context, ze_device_handle_t device, f::jit_cache* cache,
                void* data, ze_event_handle_t event, bytes const& b) {
    static_assert(std::is_same_v<f::level_zero_plan::event_t, ze_event_handle_t>);
    f::plan_unmanaged_event<ze_event_handle_t> plan = f::make_plan(cfg, list, context, device);
    any_plan<f::level_zero_plan>(plan, data, data);
    plan.execute(data, event);
    plan.execute(data, event, 1, &event);
    plan.execute(data, data, event);
    plan.execute(data, data, nullptr, 1, &event);
    gives<f::level_zero_plan>(f::make_plan(cfg, list, context, device, f::plan_options{cache}));
    f::warm_cache({cfg}, context, device, cache);
    gives<f::device_info>(f::get_device_info(device), *f::ze::architecture_info("pvc"));
    gives<std::uint64_t>(f::get_device_id(device));
    ze_module_handle_t mod = f::ze::build_kernel_bundle("source", context, device);
    gives<ze_module_handle_t>(
        f::ze::build_kernel_bundle("source", context, device, {"option"}, {"extension"}),
        f::ze::build_kernel_bundle(b.data(), b.size(), f::module_format::spirv, context, device));
    gives<ze_kernel_handle_t>(f::ze::create_kernel(mod, "name"));
    gives<bytes>(f::ze::get_native_binary(mod), f::ze::compile_to_spirv("source"),
                 f::ze::compile_to_spirv("source", "pvc", {"option"}, {"extension"}),
                 f::ze::compile_to_native("source", "pvc"),
                 f::ze::compile_to_native("source", "pvc", {"option"}, {"extension"}));
    gives<f::aot_binary>(f::ze::compile_aot({cfg}, context, device),
                         f::ze::compile_aot({cfg}, "pvc", gpu),
                         f::ze::compile_aot({cfg}, "", gpu, f::module_format::spirv));
    gives<f::aot_module>(
        f::ze::create_aot_module(b.data(), b.size(), f::module_format::native, context, device));
    gives<t::compute_device>(f::ze::make_compute_device(context, device),
                             f::ze::make_compute_device(context, device, 3));

    f::ze::error const error("what", ZE_RESULT_ERROR_UNKNOWN);
    gives<std::runtime_error>(error);
    f::ze::check(error.error_code(), f::ze::ze_result_to_string(ZE_RESULT_SUCCESS));
    FFTRIG_ZE_CHECK(FFTRIG_ZE(zeCommandListClose)(list));
    FFTRIG_ZE_CALL(zeCommandListReset, list);
    gives<void*>(f::ze::loader_function("zeInit"), f::ze::allocate_host(context, 8).get());
    f::ze::located_device const found = {f::ze::find_devices().at(0).driver, device};
    gives<f::shared_handle<ze_command_list_handle_t>>(
        f::ze::make_immediate_list(context, found.device, ZE_COMMAND_QUEUE_MODE_DEFAULT));
    gives<f::shared_handle<ze_event_handle_t>>(f::ze::make_event(context));
    f::ze::device_clock const clock = f::ze::clock_of(device);
    gives<double>(f::ze::device_clock{clock.tick_seconds, clock.valid_bits}.seconds_between(1, 2));
    gives<ze_device_properties_t>(
        f::ze::blank<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES),
        f::ze::query(FFTRIG_ZE(zeDeviceGetProperties), device,
                     ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES));
    gives<std::vector<ze_device_handle_t>>(
        f::ze::query_list(device, FFTRIG_ZE(zeDeviceGet), found.driver));
}
#endif

#ifdef FFTRIG_HAS_SYCL
void on_sycl(f::configuration const& cfg, sycl::queue const& queue, sycl::context const& context,
             sycl::device const& device, f::jit_cache* cache, void* data, sycl::event const& event,
             bytes const& b) {
    f::sycl_plan plan = f::make_plan(cfg, queue);
    any_plan<f::plan<sycl::event>>(plan, data, data);
    gives<sycl::event>(plan.execute(data, event),
                       plan.execute(data, data, std::vector{event, event}));
    gives<f::sycl_plan>(f::make_plan(cfg, queue, context, device),
                        f::make_plan(cfg, queue, context, device, cache),
                        f::make_plan(cfg, queue, f::plan_options{cache}));
    f::warm_cache({cfg}, queue, cache);
    gives<f::device_info>(f::get_device_info(device));
    gives<std::uint64_t>(f::get_device_id(device));
    f::module_handle_t const mod = f::sycl::build_native_module("source", context, device);
    gives<f::module_handle_t>(
        f::sycl::build_native_module("source", context, device, {"option"}, {"extension"}),
        f::sycl::build_native_module(b.data(), b.size(), f::module_format::spirv, context, device));
    gives<module_handle>(f::sycl::make_shared_handle(mod, sycl::backend::opencl));
    f::sycl::executable_bundle const bundle = f::sycl::make_kernel_bundle(mod, true, context);
    gives<sycl::kernel>(f::sycl::create_kernel(bundle, "name"));
    gives<f::aot_binary>(f::sycl::compile_aot({cfg}, context, device));
    gives<f::aot_module>(
        f::sycl::create_aot_module(b.data(), b.size(), f::module_format::native, context, device));
}
#endif

} // namespace linked

/// Prints the back ends whose names were linked.
int main() {
    configurations();
    indexers();
    generators();
    caches();
    tuning();
    std::cout << "opencl\n";
#ifdef FFTRIG_HAS_CUDA
    std::cout << "cuda\n";
#endif
#ifdef FFTRIG_HAS_LEVEL_ZERO
    std::cout << "level-zero\n";
#endif
#ifdef FFTRIG_HAS_SYCL
    std::cout << "sycl\n";
#endif
}
