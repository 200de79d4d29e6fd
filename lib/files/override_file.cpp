#include "cache/override_entry.hpp"
#include "core/text.hpp"
#include "fftrig/parser.hpp"
#include "fftrig/text_file.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace fftrig {

namespace {

using words = std::vector<std::string>;

constexpr char const* format_name = "fftrig-overrides";
constexpr char const* format_version = "1";
constexpr std::size_t most_bytes = std::size_t{16} << 20;

constexpr std::array pointer_names = {"in", "out", "user"};
/// In the order of the alternatives of `kernel_parameter`, after the pointer.
constexpr std::array type_names = {"u32", "u64", "f32", "f64"};

[[noreturn]] void refuse(std::string const& found, std::string const& expected) {
    throw std::runtime_error(concat("expected ", expected, ", not ", in_quotes(found)));
}

words words_of(std::string const& line) {
    std::istringstream text(line.substr(0, line.find('#')));
    return {std::istream_iterator<std::string>(text), {}};
}

template <typename Number>
Number parse_number(std::string const& text) {
    std::optional<Number> const value = number_in<Number>(text);
    if (!value) {
        refuse(text, std::is_integral_v<Number> ? "a whole number in range" : "a number");
    }
    return *value;
}

kernel_parameter parse_parameter(std::string const& word) {
    std::string const text = lower_case(word);
    for (std::size_t i = 0; i < pointer_names.size(); ++i) {
        if (text == pointer_names[i]) {
            return static_cast<plan_pointer>(i);
        }
    }
    std::string const type = text.substr(0, text.find('='));
    std::string const value = text.substr(std::min(text.size(), type.size() + 1));
    if (type == type_names[0]) {
        return parse_number<std::uint32_t>(value);
    }
    if (type == type_names[1]) {
        return parse_number<std::uint64_t>(value);
    }
    if (type == type_names[2]) {
        return parse_number<float>(value);
    }
    if (type == type_names[3]) {
        return parse_number<double>(value);
    }
    refuse(word, "in, out, user, or a constant such as u32=8, u64=8, f32=0.5 or f64=0.5");
}

std::string print_parameter(kernel_parameter const& parameter) {
    return std::visit(
        [&]<typename T>(T value) -> std::string {
            if constexpr (std::is_same_v<T, plan_pointer>) {
                return pointer_names.at(static_cast<std::size_t>(value));
            } else {
                return concat(type_names.at(parameter.index() - 1), '=', value);
            }
        },
        parameter);
}

std::string const& only(words const& values) {
    if (values.size() != 1) {
        refuse(join(values, " "), "one value");
    }
    return values.front();
}

std::array<std::size_t, 3> parse_extents(words const& values) {
    std::array<std::size_t, 3> extents = {1, 1, 1};
    if (values.empty() || values.size() > extents.size()) {
        refuse(join(values, " "), "one to three extents");
    }
    std::transform(values.begin(), values.end(), extents.begin(), parse_number<std::size_t>);
    return extents;
}

source_language parse_language(std::string const& word) {
    std::string const name = lower_case(word);
    if (name != "opencl" && name != "cuda") {
        refuse(word, "opencl or cuda");
    }
    return name == "cuda" ? source_language::cuda : source_language::opencl_c;
}

class file_reader {
  public:
    explicit file_reader(std::string const& path)
        : path_(path), text_(read_text_file(path, most_bytes)) {}

    std::vector<override_entry> run() {
        try {
            read_header();
            std::vector<override_entry> entries;
            for (advance(); !key_.empty();) {
                entries.push_back(read_entry());
            }
            return entries;
        } catch (std::runtime_error const& error) {
            throw std::runtime_error(concat(path_, ':', blamed_line_, ": ", error.what()));
        }
    }

  private:
    bool read_line(std::string& line) {
        ++lines_read_;
        return static_cast<bool>(std::getline(text_, line));
    }

    /// Moves to the next line that has a key. At the end of the file the key is empty.
    void advance() {
        key_.clear();
        for (std::string line; key_.empty() && read_line(line);) {
            if (values_ = words_of(line); !values_.empty()) {
                key_ = lower_case(values_.front());
                values_.erase(values_.begin());
                blamed_line_ = lines_read_;
            }
        }
    }

    void read_header() {
        advance();
        if (key_ != format_name) {
            refuse(key_, concat("the line '", format_name, ' ', format_version, '\''));
        }
        if (only(values_) != format_version) {
            refuse(only(values_), concat("format version ", format_version));
        }
    }

    override_entry read_entry() {
        if (key_ != "transform") {
            refuse(key_, "'transform' and a descriptor");
        }
        std::size_t const first_line = blamed_line_;
        override_entry entry{parse_fft_descriptor(only(values_)), {}};
        std::set<std::string> seen;
        for (advance(); !key_.empty() && key_ != "transform"; advance()) {
            if (!seen.insert(key_).second) {
                throw std::runtime_error(concat('\'', key_, "' comes twice in one override"));
            }
            read_field(entry.kernel);
        }
        std::size_t const next_line = std::exchange(blamed_line_, first_line);
        for (char const* key : {"language", "kernel", "parameters", "grid", "block", "source"}) {
            if (!seen.contains(key)) {
                throw std::runtime_error(concat("the override lacks a line for '", key, '\''));
            }
        }
        validate(entry);
        blamed_line_ = next_line;
        return entry;
    }

    void read_field(kernel_override& kernel) {
        if (key_ == "language") {
            kernel.language = parse_language(only(values_));
        } else if (key_ == "kernel") {
            kernel.kernel_name = only(values_);
        } else if (key_ == "parameters") {
            std::transform(values_.begin(), values_.end(), std::back_inserter(kernel.parameters),
                           parse_parameter);
        } else if (key_ == "grid" || key_ == "block") {
            (key_ == "grid" ? kernel.grid : kernel.block) = parse_extents(values_);
        } else if (key_ == "shared") {
            kernel.shared_bytes = parse_number<std::size_t>(only(values_));
        } else if (key_ == "source") {
            kernel.source = read_source(join(values_, " "));
        } else {
            refuse(key_, "language, kernel, parameters, grid, block, shared or source");
        }
    }

    std::string read_source(std::string const& place) {
        if (place.empty() || place == "<<") {
            refuse(place, "<<WORD or the name of a file");
        }
        if (!place.starts_with("<<")) {
            return read_text_file(std::filesystem::path(path_).parent_path() / place, most_bytes);
        }
        words const end = words_of(place.substr(2));
        std::string source;
        for (std::string line; read_line(line); source += line + '\n') {
            if (words_of(line) == end) {
                return source;
            }
        }
        throw std::runtime_error(concat("no line '", join(end, " "), "' ends the source"));
    }

    std::string path_;
    std::istringstream text_;
    std::size_t lines_read_ = 0;
    std::size_t blamed_line_ = 1;
    std::string key_;
    words values_;
};

std::string print_override_file(std::vector<override_entry> const& entries) {
    std::string text = concat(format_name, ' ', format_version, '\n');
    for (auto const& [cfg, kernel] : entries) {
        std::string end = "END";
        while (kernel.source.find(end) != std::string::npos) {
            end += '_';
        }
        words parameters(kernel.parameters.size());
        std::transform(kernel.parameters.begin(), kernel.parameters.end(), parameters.begin(),
                       print_parameter);
        text += concat("\ntransform ", cfg.to_string(), "\nlanguage ",
                       kernel.language == source_language::cuda ? "cuda" : "opencl", "\nkernel ",
                       kernel.kernel_name, "\nparameters ", join(parameters, " "), "\ngrid ",
                       join(kernel.grid, " "), "\nblock ", join(kernel.block, " "), "\nshared ",
                       kernel.shared_bytes, "\nsource <<", end, '\n', kernel.source,
                       kernel.source.ends_with('\n') ? "" : "\n", end, '\n');
    }
    return text;
}

} // namespace

void override_store::save(std::string const& path) const {
    std::lock_guard const lock(mutex_);
    std::vector<override_entry> all;
    all.reserve(entries_.size());
    for (auto const& [key, kernel] : entries_) {
        all.push_back({parse_fft_descriptor(key.first), *kernel});
    }
    write_file(path, print_override_file(all));
}

void override_store::load(std::string const& path) {
    for (override_entry& entry : file_reader(path).run()) {
        register_kernel(entry.cfg, std::move(entry.kernel));
    }
}

} // namespace fftrig
