#include "c/handles.hpp"

namespace fftrig::c {

namespace {

/// Its pointers are those of the host, or the device's buffers.
template <typename Pointer>
call call_from(void const* in, void* out, fftrig_options const* given, Pointer const& pointer) {
    constexpr std::size_t first_size = offsetof(fftrig_options, uses_svm) + sizeof(int);
    fftrig_options const o =
        given != nullptr ? read_struct(given, "options", first_size) : fftrig_options{};
    auto const at = [&](void const* buffer, std::size_t offset = 0) {
        return buffer == nullptr
                   ? device_pointer{}
                   : pointer(buffer, o.uses_svm != 0).moved(static_cast<std::int64_t>(offset));
    };
    return {at(in, o.input_offset),
            at(out, o.output_offset),
            at(o.workspace),
            at(o.user_data),
            o.scale == 0 ? 1 : o.scale,
            at(o.filter),
            at(o.input_imaginary, o.input_offset),
            at(o.output_imaginary, o.output_offset)};
}

/// The device's copies of the host's arrays. Arrays that overlap, as in place, share one.
class staging {
  public:
    /// `pointer` becomes the copy's on `upload`.
    void add(device_pointer& pointer, storage const& array, bool is_written, char const* name) {
        char* const begin =
            static_cast<char*>(required(pointer.value, name)) - array.bytes_before();
        // The gaps of an output must come back as they were.
        bool const has_gaps = array.span_bytes() != array.size() * array.element.bytes();
        arrays_.push_back(
            {&pointer, begin, begin + array.span_bytes(), !is_written || has_gaps, is_written});
    }

    void upload(session const& on, queue& q) {
        std::ranges::sort(arrays_, std::less{}, &staged::begin);
        for (auto first = arrays_.begin(), last = first; first != arrays_.end(); first = last) {
            char* end = first->end;
            for (; last != arrays_.end() && last->begin < end; ++last) {
                end = std::max(end, last->end);
            }
            device_pointer const copy =
                buffers_.emplace_back(on.allocate(end - first->begin, memory_kind::pooled)).get();
            for (staged& each : std::span(first, last)) {
                each.copy = copy.moved(each.begin - first->begin);
                *each.pointer = copy.moved(static_cast<char*>(each.pointer->value) - first->begin);
                if (each.is_uploaded) {
                    q.copy(each.copy, at_address(each.begin), each.end - each.begin);
                }
            }
        }
    }

    void download(queue& q) const {
        for (staged const& each : arrays_) {
            if (each.is_written) {
                q.copy(at_address(each.begin), each.copy, each.end - each.begin);
            }
        }
    }

  private:
    struct staged {
        device_pointer* pointer;
        char* begin;
        char* end;
        bool is_uploaded;
        bool is_written;
        device_pointer copy = {};
    };

    std::vector<staged> arrays_;
    std::vector<device_memory> buffers_;
};

void execute_on_host_arrays(fftrig_plan_s const& plan, call c) {
    problem const& p = plan.problem;
    if (p.has_callbacks()) {
        throw std::invalid_argument(
            "callbacks decide what is read and written, so their plans need device buffers");
    }
    if (p.is_empty()) {
        return;
    }
    staging arrays;
    arrays.add(c.in, storage_of(p, side::in), false, "in");
    arrays.add(c.out, storage_of(p, side::out), true, "out");
    if (p.in.element.is_split) {
        arrays.add(c.in_imaginary, storage_of(p, side::in), false, "input_imaginary");
    }
    if (p.out.element.is_split) {
        arrays.add(c.out_imaginary, storage_of(p, side::out), true, "output_imaginary");
    }
    if (p.has_filter()) {
        arrays.add(c.filter, filter_storage(p), false, "filter");
    }
    std::size_t const scratch_bytes =
        plan.has_external_workspace ? plan.ready->workspace_size() : 0;
    device_memory const scratch = scratch_bytes > 0
                                      ? plan.session->allocate(scratch_bytes, memory_kind::pooled)
                                      : device_memory();
    c.workspace = scratch.get();
    c.user = {};

    plan.session->on_own_queue([&](queue& q) {
        try {
            arrays.upload(*plan.session, q);
            plan.ready->execute(q, c);
            arrays.download(q);
        } catch (...) {
            q.finish(); // A copy may still be reading the caller's memory.
            throw;
        }
        q.finish();
    });
}

} // namespace

} // namespace fftrig::c

fftrig_status fftrig_execute(fftrig_plan plan, void* queue, void const* in, void* out,
                             fftrig_options const* options) {
    using namespace fftrig::c;
    return guarded([&] {
        session& on = *required(plan, "plan")->session;
        fftrig::call const c = call_from(in, out, options, [&](void const* buffer, bool is_svm) {
            return on.pointer(buffer, is_svm);
        });
        on.on_queue(queue, [&](fftrig::queue& q) { plan->ready->execute(q, c); });
    });
}

fftrig_status fftrig_execute_host(fftrig_plan plan, void const* in, void* out,
                                  fftrig_options const* options) {
    using namespace fftrig::c;
    return guarded([&] {
        execute_on_host_arrays(*required(plan, "plan"),
                               call_from(in, out, options, [](void const* array, bool) {
                                   return fftrig::at_address(array);
                               }));
    });
}
