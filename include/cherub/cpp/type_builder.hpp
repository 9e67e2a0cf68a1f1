// Part of <cherub/cherub.hpp>: the members of a bound type.
#ifndef CHERUB_CPP_TYPE_BUILDER_HPP
#define CHERUB_CPP_TYPE_BUILDER_HPP

#include <cherub/cpp/module.hpp>

namespace chb {
namespace detail {

template <class T, class F> uint32_t offset_of(F T::*member) {
    union probe {
        char unused;
        T object;
        probe() {}
        ~probe() {}
    };
    const auto room = std::make_unique<probe>();
    const auto *start = reinterpret_cast<const char *>(std::addressof(room->object));
    return static_cast<uint32_t>(reinterpret_cast<const char *>(std::addressof(room->object.*member)) - start);
}

template <class T, class = void> constexpr bool has_z = false;
template <class T> constexpr bool has_z<T, std::void_t<decltype(T::z)>> = true;
template <class T, class = void> constexpr bool has_w = false;
template <class T> constexpr bool has_w<T, std::void_t<decltype(T::w)>> = true;

} // namespace detail

// Where a member takes a function, that is a member function, or any other whose first parameter is the receiver.
template <class T> class type_builder {
    using form = detail::form;
    static constexpr form how = binding<T>::form;

  public:
    // A data member. One that scripts store otherwise, such as a std::string or a pointer, becomes a property.
    template <class F, class Owner> type_builder &field(std::string_view name, F Owner::*member) {
        return add_field<F>(name, member);
    }
    template <class F, class Owner> type_builder &read_only(std::string_view name, F Owner::*member) {
        return add_field<const F>(name, member);
    }

    template <class Get> type_builder &property(std::string_view name, Get get) {
        return add_method("get_" + std::string(name), CHB_FUNCTION_ACCESSOR, std::move(get));
    }
    template <class Get, class Set> type_builder &property(std::string_view name, Get get, Set set) {
        property(name, std::move(get));
        return add_method("set_" + std::string(name), CHB_FUNCTION_ACCESSOR, std::move(set));
    }

    template <class F> type_builder &method(std::string_view head, F callee) {
        return add_method(head, 0, std::move(callee));
    }

    // What scripts construct is theirs, and ends with its last handle. `names` is like "(x, y = 0)".
    template <class... A> type_builder &constructor(std::string_view names = {}) {
        static_assert(how == form::value || how == form::object, "scripts can construct only a value or an object");
        const auto make = [](A... each) -> T {
            if constexpr (std::is_constructible_v<T, A...>)
                return T(std::forward<A>(each)...);
            else
                return T{std::forward<A>(each)...};
        };
        if constexpr (how == form::value)
            return factory(make, names);
        else
            return factory([make](A... each) { return std::unique_ptr<T>(new T(make(std::forward<A>(each)...))); },
                           names);
    }
    template <class F> type_builder &factory(F make, std::string_view names = {}) {
        const std::string head = "constructor" + std::string(names);
        return add(api_.describe(head, CHB_FUNCTION_CONSTRUCTOR, std::move(make), detail::signature_of<F>()));
    }

    // One operator, by its symbol. Its compound and reversed forms are derived.
    template <class F> type_builder &operation(std::string_view symbol, F callee) {
        chb_function *made = describe_member(symbol, CHB_FUNCTION_OPERATOR, std::move(callee));
        const bool is_closed = made->parameter_count == 2 && made->parameters[0].type == made->parameters[1].type;
        if (is_closed && symbol == "==") state_.type->equals = made;
        if (is_closed && symbol == "<=>") state_.type->compare = made;
        return add(made);
    }

    // Whichever of + - * / == and < the C++ type has with `Other`, and with itself also negation.
    template <class Other = T> type_builder &operators() {
        offer<Other>("+", std::plus<>()), offer<Other>("-", std::minus<>());
        offer<Other>("*", std::multiplies<>()), offer<Other>("/", std::divides<>());
        if constexpr (std::is_same_v<Other, T>) {
            offer<T>("==", std::equal_to<>());
            if constexpr (std::is_invocable_v<std::negate<>, T>) operation("-", [](const T &a) -> T { return -a; });
            if constexpr (std::is_invocable_r_v<bool, std::less<>, T, T>)
                operation("<=>", [](const T &a, const T &b) { return int(b < a) - int(a < b); });
        }
        return *this;
    }

    // For a type that moves: `T *find(Id)`, which gives null for one that is gone, and changes nothing.
    template <class F> type_builder &found_by(F find) {
        static_assert(how == form::moving, "only a type that moves is found by an id");
        using Id = typename binding<T>::id;
        state_.lacks_resolver = false;
        add_resolver([find](chb_context *cx, const chb_slot &self) -> void * {
            const Id &id = *static_cast<const Id *>(self.address);
            if constexpr (std::is_invocable_v<const F &, Id>)
                return static_cast<T *>(find(id));
            else
                return static_cast<T *>(find(cx, id));
        });
        const auto same = [](const Id &a, const Id &b) { return chb_same_bytes(&a, &b, sizeof a); };
        add_method("opEquals", module::lookup_promises, same);
        state_.type->equals = state_.functions.back();
        return *this;
    }

    // What JSON has in place of an object or an id: a number or a string.
    template <class To, class From> type_builder &key(To to_key, From from_key) {
        add(describe_member("to_key", CHB_FUNCTION_PRIVATE, std::move(to_key)));
        state_.type->to_key = state_.functions.back();
        add(describe_member("from_key", CHB_FUNCTION_PRIVATE, std::move(from_key)));
        state_.type->from_key = state_.functions.back();
        return *this;
    }

    // A method of an interface: `abstract<void(float)>("Update(dt)")`.
    template <class Signature> type_builder &abstract(std::string_view head) {
        static_assert(how == form::contract, "only an interface has abstract methods");
        return add_abstract(head, static_cast<Signature *>(nullptr));
    }

  private:
    friend class module;

    module &api_;
    detail::type_state &state_;

    type_builder(module &api, detail::type_state &state) : api_(api), state_(state) {}

    template <class Stored> static void set_layout(chb_type &type, chb_kind kind, uint32_t flags = 0) {
        type.kind = kind;
        type.flags = flags;
        type.size = sizeof(Stored);
        type.alignment = alignof(Stored);
    }

    template <class Stored> static void set_value_layout(chb_type &type) {
        static_assert(std::is_trivially_copyable_v<Stored>,
                      "scripts copy a value's bytes: bind this type as an object");
        static_assert(alignof(Stored) <= 8, "scripts' memory is aligned to 8 bytes: bind this type as an object");
        set_layout<Stored>(type, CHB_KIND_VALUE);
    }

    // Gives the type to the module, with all that follows from the type itself.
    static void claim(module &api) {
        const detail::site &site = binding<T>::site;
        api.types_.push_back({site.type, site.target, {}, {}, {}, how == form::moving, false});
        type_builder self(api, api.types_.back());
        chb_type &type = *site.type, &target = *site.target;
        type.name = target.name = site.name;
        type.provider = target.provider = "c";
        type.symbol = site.symbol;
        target.symbol = site.target_symbol;
        if constexpr (detail::is_found<T>) set_layout<T>(target, CHB_KIND_VALUE);
        if constexpr (how == form::enumeration) {
            static_assert(std::is_enum_v<T> && sizeof(T) <= sizeof(int32_t), "scripts' enums have at most 32 bits");
            set_layout<int32_t>(type, CHB_KIND_ENUM);
        } else if constexpr (how == form::value) {
            set_value_layout<T>(type);
            if constexpr (std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>)
                self.constructor();
        } else if constexpr (how == form::moving) {
            set_value_layout<typename binding<T>::id>(type);
        } else if constexpr (how == form::object) {
            set_layout<chb_proxy>(type, CHB_KIND_CLASS, CHB_TYPE_FINAL);
            self.add_resolver([](chb_context *, const chb_slot &proxy) {
                return proxy.object ? reinterpret_cast<const chb_proxy *>(proxy.object)->target : nullptr;
            });
        } else if constexpr (how == form::contract) {
            set_layout<chb_object>(type, CHB_KIND_INTERFACE);
        } else {
            set_layout<chb_delegate>(type, CHB_KIND_DELEGATE, CHB_TYPE_CYCLIC);
            type.signature = api.declare(site.name, 0, detail::signature_of<T>());
        }
    }

    type_builder &add(chb_function *function) {
        function->owner = state_.type;
        state_.functions.push_back(function);
        return *this;
    }

    template <class F> chb_function *describe_member(std::string_view head, uint32_t flags, F callee) {
        if constexpr (std::is_member_function_pointer_v<F>) {
            using Shape = typename detail::signature<F>::template with_receiver<T>;
            return api_.describe(head, flags, callee, static_cast<Shape *>(nullptr));
        } else {
            return api_.describe(head, flags, std::move(callee), detail::signature_of<F>());
        }
    }

    template <class F> type_builder &add_method(std::string_view head, uint32_t flags, F callee) {
        return add(describe_member(head, flags | CHB_FUNCTION_METHOD, std::move(callee)));
    }

    template <class R, class... A> type_builder &add_abstract(std::string_view head, R (*)(A...)) {
        const uint32_t flags = CHB_FUNCTION_METHOD | CHB_FUNCTION_EVENT | CHB_FUNCTION_ABSTRACT;
        chb_function *made = api_.declare(head, flags, static_cast<R (*)(handle<T>, A...)>(nullptr));
        made->slot = detail::count(state_.functions);
        return add(made);
    }

    template <class Shown, class F, class Owner> type_builder &add_field(std::string_view name, F Owner::*member) {
        static_assert(!std::is_function_v<F>, "this is a member function: bind it with method() or property()");
        using B = std::remove_const_t<F>;
        if constexpr (detail::is_plain<B>) {
            chb_field made{};
            made.name = api_.keep_text(name);
            made.owner = how == form::value ? state_.type : state_.target;
            made.type = api_.template mention<B>();
            made.flags = std::is_const_v<Shown> ? uint32_t{CHB_READ_ONLY} : 0;
            made.offset = detail::offset_of(static_cast<F T::*>(member));
            state_.fields.push_back(made);
        } else {
            static_assert(std::is_enum_v<B> || std::is_same_v<B, std::string> || detail::is_handle<B>,
                          "a script could outlive what this member refers to: bind it with property()");
            property(name, [member](const T &self) -> const B & { return self.*member; });
            if constexpr (!std::is_const_v<Shown>)
                add_method("set_" + std::string(name), CHB_FUNCTION_ACCESSOR,
                           [member](T &self, B value) { self.*member = std::move(value); });
        }
        return *this;
    }

    template <class Other, class Operator> void offer(const char *symbol, Operator) {
        if constexpr (std::is_invocable_v<Operator, const T &, const Other &>)
            operation(symbol, [](const T &a, const Other &b) { return Operator()(a, b); });
    }

    // `resolve` and `valid`, from `void *look_up(cx, self)`.
    template <class F> void add_resolver(F look_up) {
        using Self = std::conditional_t<how == form::object, const T *, const T &>;
        const uint32_t flags = CHB_FUNCTION_METHOD | module::lookup_promises;
        chb_function *resolve = api_.declare("resolve", flags, static_cast<void (*)(Self)>(nullptr));
        chb_function *valid =
            api_.declare("get_valid", flags | CHB_FUNCTION_ACCESSOR, static_cast<bool (*)(Self)>(nullptr));
        resolve->code = valid->code = api_.keep(std::move(look_up));
        resolve->owner = state_.type;
        resolve->result = {nullptr, state_.target, CHB_BY_ADDRESS, nullptr};
        resolve->invoke = [](chb_context *cx, const chb_function *function, const chb_slot *self, void *out) {
            void *found = run_resolver<F>(cx, function, *self);
            *static_cast<void **>(out) = found ? found : chb_raise_gone(cx, function->owner);
        };
        valid->invoke = [](chb_context *cx, const chb_function *function, const chb_slot *self, void *out) {
            *static_cast<bool *>(out) = run_resolver<F>(cx, function, *self) != nullptr;
        };
        state_.type->resolve = resolve;
        add(valid);
    }

    template <class F> static void *run_resolver(chb_context *cx, const chb_function *function, const chb_slot &self) {
        void *found = nullptr;
        detail::contain([&] { found = (*static_cast<const F *>(function->code))(cx, self); },
                        [cx](const char *message) { chb_raise(cx, message); });
        return found;
    }
};

template <class T> type_builder<T> module::vector(std::string_view head) {
    using N = decltype(T::x);
    type_builder<T> made = type<T>(head);
    made.field("x", &T::x).field("y", &T::y);
    if constexpr (detail::has_w<T>)
        made.field("z", &T::z).field("w", &T::w).template constructor<N, N, N, N>("(x, y, z, w)");
    else if constexpr (detail::has_z<T>)
        made.field("z", &T::z).template constructor<N, N, N>("(x, y, z)");
    else
        made.template constructor<N, N>("(x, y)");
    return made.operators().template operators<N>();
}

} // namespace chb

#endif
