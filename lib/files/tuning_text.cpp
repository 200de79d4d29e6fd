#include "files/tuning_text.hpp"

#include "core/text.hpp"
#include "fftrig/parser.hpp"
#include "planner/tunable.hpp"

#include <cmath>
#include <sstream>
#include <stdexcept>

namespace fftrig::tune {

namespace {

constexpr std::string_view tag = "fftrig-tuning";
constexpr std::uint64_t version = 1;

[[noreturn]] void refuse(std::string const& cause) {
    throw std::runtime_error(cause);
}

std::string next_word(std::istream& line) {
    std::string word;
    line >> word;
    return lower_case(word);
}

template <typename T>
T parse_number(std::string const& word) {
    std::optional<T> const value = number_in<T>(word);
    if (!value) {
        refuse(
            concat(in_quotes(word), " is not a ", std::is_integral_v<T> ? "whole " : "", "number"));
    }
    return *value;
}

double parse_seconds(std::string const& word) {
    auto const seconds = parse_number<double>(word);
    if (!std::isfinite(seconds) || seconds <= 0) {
        refuse(in_quotes(word) + " is not a time in seconds");
    }
    return seconds;
}

std::string parse_fingerprint(std::string const& word) {
    if (word.size() != 8 || word.find_first_not_of("0123456789abcdef") != std::string::npos) {
        refuse(in_quotes(word) + " is not a fingerprint of eight hexadecimal digits");
    }
    return word;
}

std::set<std::string> parse_fingerprints(std::string const& list) {
    std::set<std::string> all;
    std::istringstream words(list);
    for (std::string word; std::getline(words, word, ',');) {
        all.insert(parse_fingerprint(word));
    }
    return all;
}

/// An entry with only its device filled in.
tuning_entry parse_device(std::istream& line) {
    tuning_entry entry{.device_id = parse_number<std::uint64_t>(next_word(line))};
    std::string info;
    int depth = 0;
    for (char c = 0; (info.empty() || depth > 0) && line >> c; info += c) {
        depth += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
    }
    entry.device = parse_device_info(lower_case(info));
    for (std::string word; line >> word;) {
        entry.device_name += (entry.device_name.empty() ? "" : " ") + word;
    }
    return entry;
}

tuning_entry parse_entry(tuning_entry entry, std::string const& descriptor, std::istream& line) {
    entry.descriptor = parse_transform(descriptor).to_string();

    std::map<std::string, std::string> fields;
    for (std::string word; !(word = next_word(line)).empty();) {
        std::size_t const sign = word.find('=');
        if (sign == std::string::npos || !is_identifier(word.substr(0, sign)) ||
            !fields.emplace(word.substr(0, sign), word.substr(sign + 1)).second) {
            refuse(in_quotes(word) + " is not NAME=VALUE with a new name");
        }
    }
    auto const take = [&](std::string const& name) {
        auto const field = fields.extract(name);
        if (!field) {
            refuse(concat("the entry lacks ", name, '='));
        }
        return field.mapped();
    };
    entry.kernels = parse_fingerprint(take("kernels"));
    entry.seconds = parse_seconds(take("seconds"));
    entry.default_seconds = parse_seconds(take("default_seconds"));
    entry.tried = parse_fingerprints(take("tried"));
    if (fields.contains("failed")) {
        entry.failed = parse_fingerprints(take("failed"));
        entry.tried.insert(entry.failed.begin(), entry.failed.end());
    }
    if (entry.failed.contains(entry.kernels)) {
        refuse(concat("the winner, ", entry.kernels, ", is among the failed"));
    }
    for (auto const& [name, value] : fields) {
        entry.choices.values[name] = parse_number<std::uint64_t>(value);
    }
    return entry;
}

/// Takes a file line by line. Another may begin after its end, so joined files can be read.
class reader {
  public:
    void take(std::istream& line) {
        std::string const first = next_word(line);
        if (first.empty()) {
            return;
        }
        if (place_ != place::inside) {
            begin(first, next_word(line));
        } else if (first == "end") {
            place_ = place::after;
        } else if (first == "device") {
            device_ = parse_device(line);
        } else if (!device_) {
            refuse("a line 'device ID {...}' must come before the first entry");
        } else {
            entries_.push_back(parse_entry(*device_, first, line));
        }
        if (std::string const more = next_word(line); !more.empty()) {
            refuse(in_quotes(more) + " follows where the line should end");
        }
    }

    std::vector<tuning_entry> finish() {
        if (place_ != place::after) {
            refuse(place_ == place::before ? "the file is empty"
                                           : "the file is cut short: its last line must be 'end'");
        }
        return std::move(entries_);
    }

  private:
    enum class place { before, inside, after };

    void begin(std::string const& first, std::string const& second) {
        if (first != tag) {
            refuse(concat("not a tuning file, which begins with '", tag, ' ', version, '\''));
        }
        if (parse_number<std::uint64_t>(second) != version) {
            refuse(concat("the file has version ", second, ", and this fftrig reads ", version));
        }
        place_ = place::inside;
        device_.reset();
    }

    place place_ = place::before;
    std::optional<tuning_entry> device_;
    std::vector<tuning_entry> entries_;
};

std::string device_line(tuning_entry const& e) {
    std::string const name = e.device_name.substr(0, e.device_name.find_first_of("#\r\n"));
    return concat("device ", e.device_id, ' ', e.device.to_string(), name.empty() ? "" : " ", name);
}

/// Four digits are more than any timing is worth.
std::string rounded(double seconds) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), seconds,
                                       std::chars_format::scientific, 3)
                             .ptr};
}

} // namespace

std::string print_entries(std::vector<tuning_entry> const& entries) {
    std::map<std::string, std::set<std::string>> lines_by_device;
    for (tuning_entry const& e : entries) {
        lines_by_device[device_line(e)].insert(concat(
            e.descriptor, e.choices.values.empty() ? "" : " ", choices_text(e.choices.values),
            " seconds=", rounded(e.seconds), " default_seconds=", rounded(e.default_seconds),
            " kernels=", e.kernels, " tried=", join(e.tried, ","),
            e.failed.empty() ? "" : " failed=", join(e.failed, ","), '\n'));
    }
    std::string text = concat(tag, ' ', version, '\n');
    for (auto const& [device, lines] : lines_by_device) {
        text += concat(device, '\n', join(lines, ""));
    }
    return text + "end\n";
}

std::vector<tuning_entry> parse_entries(std::string const& text, std::string const& place) {
    reader file;
    std::istringstream lines(text);
    std::size_t number = 0;
    try {
        for (std::string line; std::getline(lines, line);) {
            ++number;
            std::istringstream words(line.substr(0, line.find('#')));
            file.take(words);
        }
        return file.finish();
    } catch (std::exception const& error) {
        refuse(concat(place, ':', std::max<std::size_t>(number, 1), ": ", error.what()));
    }
}

} // namespace fftrig::tune
