// Part of <cherub/cherub.hpp>: the `invoke` of a C++ function, which converts what scripts pass and get.
#ifndef CHERUB_CPP_THUNK_HPP
#define CHERUB_CPP_THUNK_HPP

#include <cherub/cpp/instance.hpp>

#include <cstring>
#include <functional>
#include <tuple>

namespace chb::detail {

template <class T> constexpr bool is_unique = false;
template <class T> constexpr bool is_unique<std::unique_ptr<T>> = true;

template <class T> constexpr bool is_context = std::is_same_v<T, chb_context *>;
template <class T>
constexpr bool is_writable = std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>;

// The number, text or bound type that a parameter or result is about.
template <class T, class = void> struct subject {
    using type = std::conditional_t<is_text<bare<T>>, std::string, pointee<T>>;
};
template <class T> struct subject<T, std::enable_if_t<is_unique<bare<T>>>> {
    using type = typename bare<T>::element_type;
};
template <class T> struct subject<T, std::enable_if_t<is_handle<bare<T>>>> {
    using type = typename bare<T>::interface_tag;
};
template <class T> using subject_of = typename subject<T>::type;

template <class T> constexpr uint32_t const_flag() {
    return std::is_const_v<std::remove_pointer_t<std::remove_reference_t<T>>> ? uint32_t{CHB_CONST} : 0;
}

template <class T> constexpr uint32_t parameter_flags() {
    using S = subject_of<T>;
    static_assert(!is_unique<bare<T>>, "scripts cannot give up an object: take a pointer or a reference");
    if constexpr (is<S, form::object>)
        return CHB_HANDLE | const_flag<T>();
    else if constexpr (is<S, form::moving>)
        return CHB_BY_ADDRESS | CHB_CONST;
    else if constexpr (std::is_pointer_v<bare<T>> && !is_text<bare<T>>)
        static_assert(never<T>, "only an object passes by pointer: take this type by value or by reference");
    else if constexpr (is_writable<T>) {
        static_assert(is_plain<S>, "scripts cannot have this argument changed: take it by const reference, and return");
        return CHB_BY_ADDRESS | CHB_IN_OUT;
    } else if constexpr (is<S, form::contract> || is<S, form::callback>)
        return CHB_HANDLE;
    else if constexpr (std::is_same_v<T, S>) // an interface's method must be written in a script as it is here
        return 0;
    else if constexpr (is_text<S> || is<S, form::value>)
        return CHB_BY_ADDRESS | CHB_CONST;
    return 0;
}

template <class T> constexpr uint32_t result_flags() {
    using S = subject_of<T>;
    static_assert(!is<S, form::moving>, "scripts cannot hold an object that moves: return its id");
    static_assert(!is<S, form::callback>, "scripts cannot hold a C++ function");
    if constexpr (is<S, form::object>)
        return CHB_HANDLE | CHB_OWNED | const_flag<T>();
    else if constexpr (is<S, form::contract>)
        return CHB_HANDLE | CHB_OWNED;
    else
        static_assert(!std::is_pointer_v<bare<T>> || is_text<bare<T>>, "only an object is returned by pointer");
    return 0;
}

template <class R, class... A> std::function<R(A...)> script_function(instance delegate, R (*)(A...)) {
    if (!delegate) return {};
    return [delegate](A... arguments) -> R {
        result<R> out;
        // The script may have the host destroy this very function.
        if (const instance kept = delegate) {
            chb_engine *engine = kept.owner();
            const auto run = [&](const chb_value *values, uint32_t count, chb_value *value) {
                return chb_engine_call_delegate(engine, kept.id(), values, count, value);
            };
            out = perform<R>(engine, "a callback", run, argument(engine, arguments)...);
        }
        if constexpr (!std::is_void_v<R>) return std::move(out.value);
    };
}

// Null with an exception pending if it is gone.
template <class T> T *find(chb_context *cx, const chb_slot &slot) {
    if constexpr (is<T, form::object>) {
        return static_cast<T *>(chb_proxy_target(cx, slot.object));
    } else {
        const chb_function *resolve = binding<T>::site.type->resolve;
        void *found;
        resolve->invoke(cx, resolve, &slot, &found);
        return static_cast<T *>(found);
    }
}

// One argument. Making it may raise an exception, and then `get` must not follow.
template <class T> class incoming {
    using S = subject_of<T>;
    using B = bare<T>;
    chb_context *cx_;
    chb_slot slot_{};

  public:
    incoming(chb_context *cx, const chb_slot *&next) : cx_(cx) {
        if constexpr (!is_context<T>) slot_ = *next++;
        if constexpr (is_found<S>) {
            slot_.address = find<S>(cx, slot_);
            if (!std::is_pointer_v<B> && !slot_.address) chb_raise_fault(cx, CHB_FAULT_NULL);
        }
    }

    decltype(auto) get() const {
        if constexpr (is_context<T>)
            return static_cast<chb_context *>(cx_);
        else if constexpr (is_found<S> && std::is_pointer_v<B>)
            return static_cast<S *>(slot_.address);
        else if constexpr (is_found<S> || is<S, form::value> || is_writable<T>)
            return *static_cast<S *>(slot_.address);
        else if constexpr (is_text<B>)
            return text(static_cast<const chb_string *>(slot_.address));
        else if constexpr (is_handle<B>)
            return B(hold(cx_->engine, slot_.object));
        else if constexpr (is<S, form::callback>)
            return script_function(hold(cx_->engine, slot_.object), signature_of<S>());
        else if constexpr (std::is_enum_v<S>)
            return static_cast<S>(slot_.i32);
        else
            return number();
    }

  private:
    static B text(const chb_string *string) {
        if constexpr (std::is_pointer_v<B>)
            return chb_string_text(string);
        else
            return B(chb_string_text(string), chb_string_length(string));
    }
    B number() const {
        B value;
        std::memcpy(&value, &slot_, sizeof value);
        return value;
    }
};

// What scripts get for a C++ result.
template <class R> auto outgoing([[maybe_unused]] chb_context *cx, R &&value) {
    using S = subject_of<R>;
    using B = bare<R>;
    if constexpr (std::is_same_v<B, const char *>)
        return chb_string_from_text(cx, value);
    else if constexpr (is_text<B>)
        return chb_string_from_bytes(cx, value.data(), value.size());
    else if constexpr (is<S, form::enumeration>)
        return static_cast<int32_t>(value);
    else if constexpr (is_handle<B>) {
        chb_object *object = value.owner() == cx->engine ? value.object() : nullptr;
        if (value && !object) chb_raise(cx, "The host returned an object of another engine");
        chb_retain(object);
        return object;
    } else if constexpr (!is<S, form::object>)
        return B(value);
    else if constexpr (std::is_pointer_v<B>)
        return chb_proxy_of(cx, binding<S>::site.type, value, nullptr);
    else if constexpr (std::is_lvalue_reference_v<R>) {
        if constexpr (is_unique<B>)
            return outgoing(cx, value.get());
        else
            return outgoing(cx, std::addressof(value));
    } else if constexpr (is_unique<B>) {
        const auto destroy = [](void *target) noexcept { delete static_cast<S *>(target); };
        return chb_proxy_of(cx, binding<S>::site.type, value.release(), destroy);
    } else
        return outgoing(cx, std::make_unique<S>(std::forward<R>(value)));
}

template <class F, class R, class... A>
void invoke(chb_context *cx, const chb_function *function, [[maybe_unused]] const chb_slot *next,
            [[maybe_unused]] void *storage) noexcept {
    F &target = *static_cast<F *>(const_cast<void *>(function->code));
    const std::tuple<incoming<A>...> arguments{incoming<A>(cx, next)...};
    const auto fail = [cx](const char *message) { chb_raise(cx, message); };
    if (std::is_void_v<R> && cx->failed) return;
    if constexpr (std::is_void_v<R>) {
        const auto call = [&](const incoming<A> &...each) { std::invoke(target, each.get()...); };
        contain([&] { std::apply(call, arguments); }, fail);
    } else {
        // One expression, since the result may refer to an argument's temporary.
        const auto call = [&](const incoming<A> &...each) {
            return outgoing<R>(cx, std::invoke(target, each.get()...));
        };
        unsigned char bytes[sizeof std::apply(call, arguments)] = {};
        const auto keep = [&] {
            const auto value = std::apply(call, arguments);
            std::memcpy(bytes, &value, sizeof bytes);
        };
        if (!cx->failed) contain(keep, fail);
        std::memcpy(storage, bytes, sizeof bytes);
    }
}

} // namespace chb::detail

#endif
