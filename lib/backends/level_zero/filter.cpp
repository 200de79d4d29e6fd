#include "backends/level_zero/filter.hpp"

#include "core/text.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <sstream>
#include <system_error>

namespace fftrig {

namespace {

struct file_closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using open_file = std::unique_ptr<std::FILE, file_closer>;

/// Unlike a pipe, a file never makes either side wait for the other.
open_file temporary_file(std::span<std::uint8_t const> bytes = {}) {
    open_file file(std::tmpfile());
    if (!file || (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file.get()) != 1) ||
        std::fseek(file.get(), 0, SEEK_SET) != 0) {
        throw std::system_error(errno, std::generic_category(), "writing a temporary file");
    }
    return file;
}

std::vector<std::uint8_t> contents(open_file const& file) {
    std::rewind(file.get());
    std::vector<std::uint8_t> bytes;
    for (int c = std::getc(file.get()); c != EOF; c = std::getc(file.get())) {
        bytes.push_back(static_cast<std::uint8_t>(c));
    }
    return bytes;
}

/// The streams become standard input, output and error.
pid_t start(std::vector<std::string>& command, std::array<open_file, 3> const& streams) {
    std::vector<char*> words(command.size() + 1);
    std::transform(command.begin(), command.end(), words.begin(),
                   [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int number = 0;
    for (open_file const& stream : streams) {
        posix_spawn_file_actions_adddup2(&actions, fileno(stream.get()), number++);
    }
    pid_t child = 0;
    int const failure = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        throw std::system_error(failure, std::generic_category(), "starting " + command[0]);
    }
    return child;
}

} // namespace

bool is_on_path(std::string const& name) {
    char const* const path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (access(concat(folder, '/', name).c_str(), X_OK) == 0) {
            return true;
        }
    }
    return false;
}

std::vector<std::uint8_t> run_filter(std::vector<std::string> command,
                                     std::span<std::uint8_t const> input) {
    std::array const streams{temporary_file(input), temporary_file(), temporary_file()};
    pid_t const child = start(command, streams);
    // A program that ignores SIGCHLD gets no status. Then only the output tells.
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    std::vector<std::uint8_t> output = contents(streams[STDOUT_FILENO]);
    if (status != 0 || output.empty()) {
        auto const log = contents(streams[STDERR_FILENO]);
        throw std::runtime_error(
            concat(command[0], " failed:\n", std::string(log.begin(), log.end())));
    }
    return output;
}

} // namespace fftrig
