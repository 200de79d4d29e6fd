#include "cache/binary_format.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fftrig {

namespace {

constexpr std::uint64_t current_version = 2;
constexpr std::size_t word_size = sizeof(std::uint64_t);
constexpr char const* damaged = "is damaged or cut short";

static_assert(std::endian::native == std::endian::little, "words are stored as they lie in memory");

/// Missing bytes are 0.
std::uint64_t word_at(std::span<std::uint8_t const> bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), std::min(bytes.size(), word_size));
    return word;
}

/// Only to read files of version 1.
std::uint64_t first_checksum(std::span<std::uint8_t const> bytes) {
    std::uint64_t sum = bytes.size();
    for (std::size_t i = 0; i < bytes.size(); i += word_size) {
        sum = (sum ^ word_at(bytes.subspan(i))) * 0x9e3779b97f4a7c15;
        sum ^= sum >> 32;
    }
    return sum;
}

} // namespace

bool binary_format::begins(std::span<std::uint8_t const> bytes) const {
    return bytes.size() >= tag.size() && std::equal(tag.begin(), tag.end(), bytes.begin());
}

binary_writer::binary_writer(binary_format const& format)
    : bytes_(format.tag.begin(), format.tag.end()) {
    put_number(current_version);
}

void binary_writer::put_number(std::uint64_t number) {
    for (std::size_t i = 0; i < word_size; ++i) {
        bytes_.push_back(static_cast<std::uint8_t>(number >> (8 * i)));
    }
}

void binary_writer::put_text(std::string_view text) {
    put_bytes({reinterpret_cast<std::uint8_t const*>(text.data()), text.size()});
}

void binary_writer::put_bytes(std::span<std::uint8_t const> bytes) {
    put_number(bytes.size());
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

std::vector<std::uint8_t> binary_writer::finish() && {
    put_number(stable_hash(bytes_));
    return std::move(bytes_);
}

binary_reader::binary_reader(binary_format const& format, std::span<std::uint8_t const> bytes)
    : name_(format.name), rest_(bytes) {
    if (!format.begins(bytes)) {
        refuse(concat("does not begin with '", format.tag, "': it is something else, or damaged"));
    }
    if (bytes.size() < format.tag.size() + 2 * word_size) {
        refuse(damaged);
    }
    rest_ = bytes.first(bytes.size() - word_size);
    std::uint64_t const version = word_at(bytes.subspan(format.tag.size()));
    if ((version == 1 ? first_checksum(rest_) : stable_hash(rest_)) !=
        word_at(bytes.last(word_size))) {
        refuse(damaged);
    }
    if (version != 1 && version != current_version) {
        refuse(concat("has format version ", version, ", but this fftrig reads 1 and ",
                      current_version));
    }
    take(format.tag.size() + word_size);
}

std::uint64_t binary_reader::take_number() {
    return word_at(take(word_size));
}

std::string binary_reader::take_text() {
    auto const field = take(take_number());
    return {field.begin(), field.end()};
}

std::vector<std::uint8_t> binary_reader::take_bytes() {
    auto const field = take(take_number());
    return {field.begin(), field.end()};
}

std::span<std::uint8_t const> binary_reader::take(std::uint64_t size) {
    if (size > rest_.size()) {
        refuse(damaged);
    }
    auto const taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
}

void binary_reader::refuse(std::string const& cause) const {
    throw std::runtime_error(concat("the ", name_, ' ', cause));
}

} // namespace fftrig
