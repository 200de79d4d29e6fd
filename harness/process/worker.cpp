#include "harness/process/worker.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <future>
#include <system_error>
#include <thread>
#include <utility>

namespace fftrig::verify {
namespace {

constexpr int worker_socket = 3;
constexpr std::string_view role_flag = "--worker-role";

using variables = decltype(worker_options::environment);

variables read_loader_lists() {
    variables lists;
    for (char const* const name : {"OCL_ICD_FILENAMES", "OPENCL_LAYERS"}) {
        if (char const* const value = std::getenv(name)) {
            lists[name] = value;
        }
    }
    return lists;
}

/// Read before `main`. Some releases of Khronos's OpenCL loader cut these lists at their colons in
/// the environment itself, and a worker would then see fewer devices than its parent.
variables const loader_lists = read_loader_lists();

std::vector<std::string> environment_for(variables changes) {
    changes.insert(loader_lists.begin(), loader_lists.end());
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
            entries.emplace_back(*entry);
        }
    }
    for (auto const& [name, value] : changes) {
        if (value) {
            entries.push_back(name + "=" + *value);
        }
    }
    return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (auto& s : strings) {
        pointers.push_back(s.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

pid_t spawn(worker_options const& options, int socket) {
    std::vector<std::string> arguments{program_invocation_name, std::string(role_flag),
                                       options.role};
    std::vector<std::string> environment = environment_for(options.environment);
    auto const argv = null_terminated(arguments);
    auto const envp = null_terminated(environment);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, worker_socket);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO); // Peers print logs.

    // In a session of its own, Ctrl-C does not reach the worker, and cannot pass for a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

    pid_t pid = 0;
    int const error =
        posix_spawn(&pid, "/proc/self/exe", &files, &attributes, argv.data(), envp.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start a worker process");
    }
    return pid;
}

std::string cause_of_death(int wait_status) {
    if (!WIFSIGNALED(wait_status)) {
        return fmt::format("the worker exited with status {}", WEXITSTATUS(wait_status));
    }
    int const signal = WTERMSIG(wait_status);
    return fmt::format("the worker died of signal {} ({}){}", signal, strsignal(signal),
                       signal == SIGKILL ? ", perhaps for lack of memory" : "");
}

} // namespace

worker::worker(worker_options const& options) : timeout_(options.timeout) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
    }
    channel_.emplace(ends[0]);
    channel const their_end(ends[1]);
    pid_ = spawn(options, ends[1]);
}

worker::~worker() {
    reap();
}

int worker::reap() {
    int wait_status = 0;
    if (pid_t const pid = std::exchange(pid_, 0); pid != 0) {
        kill(pid, SIGKILL);
        while (waitpid(pid, &wait_status, 0) < 0 && errno == EINTR) {
        }
    }
    return wait_status;
}

message worker::ask(message const& request) {
    activity_ = nullptr;
    try {
        channel_->send(request);
        while (channel_->wait_for_input(timeout_)) {
            message reply = channel_->receive();
            if (reply.contains("answer")) {
                return reply.at("answer");
            }
            if (reply.contains("error")) {
                throw worker_failure(reply.at("error").get<std::string>());
            }
            activity_ = reply.at("activity");
        }
    } catch (channel_closed const&) {
        throw worker_failure(cause_of_death(reap()));
    }
    reap();
    throw worker_failure(fmt::format("no answer in {} s; see --timeout", timeout_.count()));
}

std::error_code become(std::vector<std::string> command) {
    std::vector<std::string> environment = environment_for({});
    execvpe(command.front().c_str(), null_terminated(command).data(),
            null_terminated(environment).data());
    return {errno, std::generic_category()};
}

std::string worker_role(int argc, char const* const* argv) {
    return argc == 3 && argv[1] == role_flag ? argv[2] : "";
}

void serve(std::function<message(message const& request, announcer const&)> const& answer) {
    channel const supervisor(worker_socket);
    // Even a worker that hangs in a driver must not outlive its supervisor.
    std::thread([&] {
        supervisor.wait_until_closed();
        std::_Exit(EXIT_SUCCESS);
    }).detach();

    announcer const announce = [&](message const& activity) {
        supervisor.send({{"activity", activity}});
    };
    try {
        for (;;) {
            supervisor.send({{"answer", answer(supervisor.receive(), announce)}});
        }
    } catch (channel_closed const&) {
        std::_Exit(EXIT_SUCCESS);
    } catch (std::bad_alloc const&) {
        supervisor.send({{"error", "the host ran out of memory"}});
    } catch (std::exception const& error) {
        supervisor.send({{"error", error.what()}});
    }
    std::_Exit(EXIT_FAILURE);
}

void in_parallel(std::size_t count, std::function<void(std::size_t)> const& task) {
    std::vector<std::future<void>> tasks;
    tasks.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        tasks.push_back(std::async(std::launch::async, task, i));
    }
    for (auto& t : tasks) {
        t.get();
    }
}

} // namespace fftrig::verify
