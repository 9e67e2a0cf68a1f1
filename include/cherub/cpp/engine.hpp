// Part of <cherub/cherub.hpp>: the engine.
#ifndef CHERUB_CPP_ENGINE_HPP
#define CHERUB_CPP_ENGINE_HPP

#include <cherub/cpp/module.hpp>
#include <cherub/source.h>

namespace chb {

// As chb_engine_desc. These callbacks cannot fail a script, so an exception from one is dropped.
struct settings {
    std::function<void(const chb_diagnostic &)> diagnose;
    std::function<void(std::string_view)> print;
    std::function<void *(void *block, size_t old_size, size_t new_size)> reallocate;
    void *user = nullptr; // for chb::user
    uint32_t timeout_ms = 0;
    size_t memory_limit = 0, stack_size = 0;
    bool unpooled = false, fixed_seconds = false;
    uint8_t lua_grants = 0;
};

// `settings::user`, for a function that serves several engines. It stands in for chb_engine_user.
template <class T> T &user(chb_context *cx) { return *static_cast<T *>(detail::link_of(cx->engine).user); }

// Owns a chb_engine. If there was no memory for one it is false, and must not be used.
class engine {
  public:
    explicit engine(settings chosen = {}) : state_(std::make_shared<state>()) {
        state_->chosen = std::move(chosen);
        state_->user = state_->chosen.user;
        const chb_engine_desc desc = state_->describe();
        state_->engine = chb_engine_create(&desc);
    }
    engine(engine &&other) noexcept = default;
    engine &operator=(engine other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~engine() {
        if (!state_) return;
        chb_engine_destroy(state_->engine);
        state_->engine = nullptr;
    }

    explicit operator bool() const { return get() != nullptr; }
    // For the rest of the C API.
    chb_engine *get() const { return state_ ? state_->engine : nullptr; }

    result<> add(module &api) {
        const chb_module *descriptor = api.finish();
        return api.fault_.empty() ? add(*descriptor) : result<>{detail::report(get(), CHB_ERROR_ARGUMENT, api.fault_)};
    }
    result<> add(const chb_module &api) { return {chb_engine_add_module(get(), &api)}; }

    // What cherub_scripts() defines, in either mode.
    result<> load(const chb_scripts &scripts) { return {chb_engine_load(get(), &scripts)}; }
    // The same, and in vm mode it reloads them in a step after they are saved.
    result<> watch(const chb_scripts &scripts) { return {chb_engine_watch(get(), &scripts)}; }

    // A sixtieth of a second passes for coroutines, timers and tweens.
    result<> step() { return {chb_engine_step(get())}; }

    // A file or a folder, compiled now. Link Cherub::vm.
    result<> load_source(const std::string &path, const char *module_name = nullptr) {
        const char *const paths[] = {path.c_str()};
        chb_source_desc desc{};
        desc.module = module_name;
        desc.paths = paths;
        desc.path_count = 1;
        return {chb_engine_load_source(get(), &desc)};
    }

    // For the editors' language servers. Link Cherub::vm.
    result<> write_definitions(const std::string &path) { return {chb_engine_write_definitions(get(), path.c_str())}; }

    // Link Cherub::json for these two.
    result<> write_registry(const std::string &path) { return {chb_engine_write_registry(get(), path.c_str())}; }
    instance from_json(const std::string &json) {
        chb_instance id;
        chb_instance_from_json(get(), nullptr, json.c_str(), &id);
        return instance(get(), id);
    }

    // Null after a failure, which has been reported.
    template <class... A> instance create(const std::string &class_name, A &&...arguments) {
        chb_instance id{};
        const auto run = [&](const chb_value *values, uint32_t count, chb_value *) {
            const chb_instance_desc desc = {class_name.c_str(), nullptr, nullptr, values, count};
            return chb_instance_create(get(), &desc, &id);
        };
        detail::perform<void>(get(), nullptr, run, detail::argument(get(), arguments)...);
        return instance(get(), id);
    }

    // Those that can be created, and that implement or extend `base`.
    std::vector<const chb_type *> classes(const char *base = nullptr) {
        std::vector<const chb_type *> found(chb_engine_list_classes(get(), nullptr, base, nullptr, 0));
        if (!found.empty()) chb_engine_list_classes(get(), nullptr, base, found.data(), detail::count(found));
        return found;
    }

    // Each takes a name or a declaration. Where an optional one is missing, a call does nothing and succeeds.
    enum need { required, optional };
    callable function(const char *name, need wanted = required) {
        return callable(get(), {name, nullptr, nullptr, nullptr, wanted == optional});
    }
    callable method(const char *name, need wanted = required) {
        return callable(get(), {nullptr, name, nullptr, nullptr, wanted == optional});
    }
    template <class R = void, class... A> result<R> call(const char *name, A &&...arguments) {
        return function(name).call<R>(arguments...);
    }

    // The path starts at a global of the scripts.
    template <class T> result<T> global(const std::string &path) {
        return detail::get<T>(get(), chb_no_instance(), path);
    }
    template <class T> result<> set_global(const std::string &path, T &&value) {
        return {chb_instance_set(get(), chb_no_instance(), path.c_str(), detail::argument(get(), value).value)};
    }

    // Must come before the host destroys or moves an object that scripts may have seen.
    template <class T> void revoke(const T &object) {
        static_assert(detail::is<T, detail::form::object>, "pass the bound object itself");
        if (get()) chb_revoke(chb_engine_context(get()), std::addressof(object));
    }

  private:
    struct state : detail::link {
        settings chosen;

        static state &of(void *data) { return *static_cast<state *>(static_cast<detail::link *>(data)); }
        static void ignore(const char *) {}

        static void diagnose(void *data, const chb_diagnostic *diagnostic) {
            detail::contain([&] { of(data).chosen.diagnose(*diagnostic); }, ignore);
        }
        static void print(void *data, const char *text, size_t size) {
            detail::contain([&] { of(data).chosen.print({text, size}); }, ignore);
        }
        static void *reallocate(void *data, void *block, size_t old_size, size_t new_size) {
            void *moved = nullptr;
            detail::contain([&] { moved = of(data).chosen.reallocate(block, old_size, new_size); }, ignore);
            return moved;
        }

        chb_engine_desc describe() {
            chb_engine_desc desc{};
            desc.user = static_cast<detail::link *>(this);
            if (chosen.diagnose) desc.diagnose = diagnose;
            if (chosen.print) desc.print = print;
            if (chosen.reallocate) desc.reallocate = reallocate;
            desc.timeout_ms = chosen.timeout_ms;
            desc.memory_limit = chosen.memory_limit;
            desc.stack_size = chosen.stack_size;
            desc.unpooled = chosen.unpooled;
            desc.fixed_seconds = chosen.fixed_seconds;
            desc.lua_grants = chosen.lua_grants;
            return desc;
        }
    };

    std::shared_ptr<state> state_;
};

} // namespace chb

#endif
