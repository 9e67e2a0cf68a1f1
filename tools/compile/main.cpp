// cherub-compile [SECONDS]: runs AngelScript's compiler on the request on stdin, and writes the reply to stdout. It
// executes no script. See lang/angelscript/protocol.h.
#include "request.h"

#include "lang/angelscript/protocol.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace AngelScript;

namespace {

enum ExitStatus { REPLIED = 0, UNUSABLE = 2, FAILED = 3 };

// The compiler recurses once for each `else if` or nested expression. Only the pages that it touches cost memory.
constexpr size_t stack_size = size_t{256} << 20;

asIScriptEngine *engine;
unsigned time_limit;

// Signal handlers use this too, so it neither buffers nor allocates.
void write_bytes(const char *bytes, size_t size) {
    while (size) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) _exit(UNUSABLE);
        bytes += written;
        size -= static_cast<size_t>(written);
    }
}

void write_record(as_reply_tag tag, const char *section, int line, int column, const char *text) {
    char head[128];
    int size = std::snprintf(head, sizeof head, "%c%.64s%c%d%c%d", tag, section, 0, line, 0, column);
    write_bytes(head, static_cast<size_t>(size) + 1);
    write_bytes(text, std::strlen(text) + 1);
}

void write_message(const asSMessageInfo *message, void *) {
    as_reply_tag tag = message->type == asMSGTYPE_ERROR     ? AS_REPLY_ERROR
                       : message->type == asMSGTYPE_WARNING ? AS_REPLY_WARNING
                                                            : AS_REPLY_NOTE;
    if (!current_record())
        write_record(tag, message->section, message->row, message->col, message->message);
    else if (std::strncmp(message->message, "Failed in call", 14) != 0)
        write_record(tag, AS_REQUEST_SECTION, current_record(), 0, message->message);
}

void write_failure(const asSMessageInfo *message, void *reason) {
    write_record(AS_REPLY_FAILURE, message->section, message->row, message->col, static_cast<const char *>(reason));
    _exit(FAILED);
}

// The engine precedes any message with a note of the function that it is compiling, which tells us where it was.
void on_fatal_signal(int number) {
    char reason[64] = "crashed";
    if (number == SIGALRM) std::snprintf(reason, sizeof reason, "did not finish within %u seconds", time_limit);
    engine->SetMessageCallback(asFUNCTION(write_failure), reason, asCALL_CDECL);
    engine->WriteMessage("", 0, 0, asMSGTYPE_ERROR, "");
    _exit(FAILED);
}

void mask_alarm(int how) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGALRM);
    pthread_sigmask(how, &signals, nullptr);
}

void watch_this_thread() {
    static char spare_stack[1 << 16];
    stack_t stack = {};
    stack.ss_sp = spare_stack;
    stack.ss_size = sizeof spare_stack;
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = on_fatal_signal;
    action.sa_flags = SA_ONSTACK;
    for (int number : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGALRM}) sigaction(number, &action, nullptr);
    mask_alarm(SIG_UNBLOCK);
    alarm(time_limit);
}

class SavedModule final : public asIBinaryStream {
  public:
    std::string bytes{static_cast<char>(AS_REPLY_BYTECODE)};

    int Read(void *, asUINT) override { return asNOT_SUPPORTED; }
    int Write(const void *data, asUINT size) override {
        bytes.append(static_cast<const char *>(data), size);
        return asSUCCESS;
    }
};

std::string read_request() {
    std::string request;
    char buffer[1 << 16];
    while (size_t size = std::fread(buffer, 1, sizeof buffer, stdin)) request.append(buffer, size);
    return request;
}

void *compile(void *) {
    std::string request = read_request();
    engine = asCreateScriptEngine();
    engine->SetMessageCallback(asFUNCTION(write_message), nullptr, asCALL_CDECL);
    engine->SetEngineProperty(asEP_BUILD_WITHOUT_LINE_CUES, true);
    engine->SetEngineProperty(asEP_INIT_GLOBAL_VARS_AFTER_BUILD, false);
    engine->SetEngineProperty(asEP_COPY_SCRIPT_SECTIONS, false);
    watch_this_thread();

    asIScriptModule *module = engine->GetModule("main", asGM_ALWAYS_CREATE);
    SavedModule saved;
    if (apply_request(request, module) && module->Build() >= 0 && module->SaveByteCode(&saved) >= 0) {
        alarm(0);
        write_bytes(saved.bytes.data(), saved.bytes.size());
    }
    // Taking the engine apart would only cost time.
    _exit(REPLIED);
}

} // namespace

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && std::sscanf(argv[1], "%u", &time_limit) != 1) || isatty(STDIN_FILENO)) {
        std::fputs("usage: cherub-compile [SECONDS] < REQUEST > REPLY\nThis program is run by cherub.\n", stderr);
        return UNUSABLE;
    }
    const char *version = asGetLibraryVersion();
    if (std::strcmp(version, AS_LIBRARY_VERSION) != 0) {
        std::string reason = "is version " + std::string(version) + ", but Cherub needs " AS_LIBRARY_VERSION;
        write_record(AS_REPLY_FAILURE, "", 0, 0, reason.c_str());
        return UNUSABLE;
    }
    mask_alarm(SIG_BLOCK);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, compile, nullptr) != 0) compile(nullptr);
    pthread_join(thread, nullptr);
    return UNUSABLE;
}
