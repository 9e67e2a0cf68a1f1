// Part of <cherub/cherub.hpp>: a module, whose descriptors are made from C++ types as the host starts.
#ifndef CHERUB_CPP_MODULE_HPP
#define CHERUB_CPP_MODULE_HPP

#include <cherub/cpp/thunk.hpp>

#include <deque>
#include <initializer_list>
#include <mutex>

namespace chb {

template <class T> class type_builder;

namespace detail {

template <class Item> uint32_t count(const std::vector<Item> &items) { return static_cast<uint32_t>(items.size()); }

inline std::string_view trimmed(std::string_view text) {
    while (!text.empty() && text.front() == ' ') text.remove_prefix(1);
    while (!text.empty() && text.back() == ' ') text.remove_suffix(1);
    return text;
}

// Splits `a, b = vec2(1, 2))` at its own commas, up to the bracket that closes it.
inline std::vector<std::string_view> split_parameters(std::string_view text) {
    std::vector<std::string_view> parts;
    int depth = 0;
    char quote = 0;
    for (size_t start = 0, at = 0; at < text.size() && depth >= 0; at++) {
        const char c = text[at];
        if (quote && c == '\\')
            at++;
        else if (quote)
            quote = c == quote ? '\0' : quote;
        else if (c == '"' || c == '\'')
            quote = c;
        else if (c == '(')
            depth++;
        else if ((c == ')' && !depth--) || (c == ',' && !depth)) {
            const std::string_view part = trimmed(text.substr(start, at - start));
            if (!part.empty()) parts.push_back(part);
            start = at + 1;
        }
    }
    return parts;
}

struct type_state {
    chb_type *type, *target;
    std::vector<chb_field> fields;
    std::vector<const chb_function *> functions;
    std::vector<chb_enumerator> enumerators;
    bool lacks_resolver, is_listed;
};

} // namespace detail

// What a host shows to scripts. Fill it on one thread, and then add it to any number of engines, which it must outlive.
// It keeps its lambdas. A bound type belongs to the first module that mentions it, until that one ends.
//
// A head is a name with its namespace. A function's may go on with parameters' names and defaults: "Spawn(kind, n =
// 1)".
class module {
  public:
    explicit module(std::string_view name) { descriptor_.name = keep_text(name); }
    module(const module &) = delete;
    module &operator=(const module &) = delete;
    ~module() {
        for (detail::type_state &state : types_) *state.type = *state.target = chb_type{};
    }

    // A function, a lambda or any other function object. A first parameter `chb_context *` is not shown to scripts.
    template <class F> module &function(std::string_view head, F callee) {
        functions_.push_back(describe(head, 0, std::move(callee), detail::signature_of<F>()));
        return *this;
    }
    // A member function of one object, which must outlive the module.
    template <class F, class T> module &function(std::string_view head, F method, T *object) {
        auto call = [method, object](auto &&...each) -> decltype(auto) {
            return (object->*method)(std::forward<decltype(each)>(each)...);
        };
        functions_.push_back(describe(head, 0, call, detail::signature_of<F>()));
        return *this;
    }

    // A number, an enum or a value, which must outlive the module. Scripts cannot assign a const one.
    template <class T> module &variable(std::string_view head, T *address) {
        static_assert(detail::is_plain<std::remove_const_t<T>>, "scripts store this type otherwise: bind a function");
        chb_function *getter = declare(head, CHB_FUNCTION_VARIABLE | lookup_promises | CHB_FUNCTION_NEVER_FAILS,
                                       static_cast<std::remove_const_t<T> (*)()>(nullptr));
        getter->result.flags = CHB_BY_ADDRESS | detail::const_flag<T>();
        getter->code = address;
        getter->invoke = [](chb_context *, const chb_function *self, const chb_slot *, void *out) {
            *static_cast<const void **>(out) = self->code;
        };
        functions_.push_back(getter);
        return *this;
    }

    // Adds a bound type, to be given its members. The default name is that of its CHB_BIND_ line.
    template <class T> type_builder<T> type(std::string_view head = {}) { return type_builder<T>(*this, own<T>(head)); }

    // A value with the members x, y, and perhaps z and w, such as glm's: those, its constructors and its operators.
    template <class T> type_builder<T> vector(std::string_view head = {});

    // The enumerators from `least` to `most`, by the names that the compiler has for them.
    template <class T, int least = -1, int most = 255> module &enumeration(std::string_view head = {});
    template <class T>
    module &enumeration(std::string_view head, std::initializer_list<std::pair<std::string_view, T>> enumerators) {
        detail::type_state &state = own<T>(head);
        for (const auto &[name, value] : enumerators)
            state.enumerators.push_back({keep_text(name), static_cast<int32_t>(value)});
        return *this;
    }

  private:
    template <class T> friend class type_builder;
    friend class engine;

    static constexpr uint32_t lookup_promises = CHB_FUNCTION_PURE | CHB_FUNCTION_CONTAINED;

    chb_module descriptor_{};
    std::deque<detail::type_state> types_;
    std::vector<const chb_type *> listed_types_;
    std::vector<const chb_function *> functions_;
    std::vector<std::shared_ptr<void>> kept_;
    std::string fault_;
    std::once_flag finished_;
    bool is_finished_ = false;

    template <class T> T *keep(T value) {
        auto copy = std::make_shared<T>(std::move(value));
        kept_.push_back(copy);
        return copy.get();
    }
    const char *keep_text(std::string_view text) { return keep(std::string(text))->c_str(); }

    void refuse(std::string_view subject, const char *reason) {
        if (!fault_.empty()) return;
        fault_ = std::string("in the module '") + descriptor_.name + "', '" + std::string(subject) + "' " + reason;
    }

    detail::type_state *state_of(const chb_type *wanted) {
        for (detail::type_state &state : types_)
            if (state.type == wanted) return &state;
        return nullptr;
    }

    // The descriptor of T, which this module adds if none has.
    template <class T> const chb_type *mention() {
        if constexpr (std::is_void_v<T>)
            return &chb_void_type;
        else if constexpr (std::is_arithmetic_v<T>)
            return detail::number_type<T>();
        else if constexpr (detail::is_text<T>)
            return &chb_string_type;
        else if constexpr (detail::is<T, detail::form::none>)
            static_assert(detail::never<T>, "scripts do not know this type: give it a CHB_BIND_ line");
        else {
            if (!binding<T>::site.type->name) type_builder<typename binding<T>::bound>::claim(*this);
            return binding<T>::site.type;
        }
    }

    template <class T> detail::type_state &own(std::string_view head) {
        detail::type_state *state = state_of(mention<T>());
        if (state && !is_finished_) {
            if (!head.empty()) state->type->name = state->target->name = keep_text(head);
            return *state;
        }
        refuse(binding<T>::site.name,
               state ? "is described after an engine has the module" : "belongs to another module");
        return *keep(detail::type_state{keep(chb_type{}), keep(chb_type{}), {}, {}, {}, false, false});
    }

    template <class T> void add_parameter(std::vector<chb_parameter> &parameters) {
        if constexpr (!detail::is_context<T>)
            parameters.push_back({nullptr, mention<detail::subject_of<T>>(), detail::parameter_flags<T>(), nullptr});
    }

    template <class R, class... A> chb_function *declare(std::string_view head, uint32_t flags, R (*)(A...)) {
        std::vector<chb_parameter> parameters;
        (add_parameter<A>(parameters), ...);
        const chb_parameter returned = {nullptr, mention<detail::subject_of<R>>(), detail::result_flags<R>(), nullptr};
        return declare(head, flags, returned, *keep(std::move(parameters)));
    }

    chb_function *declare(std::string_view head, uint32_t flags, chb_parameter returned,
                          std::vector<chb_parameter> &parameters) {
        const size_t bracket = head.find('(');
        const size_t first = (flags & CHB_FUNCTION_METHOD) && !parameters.empty() ? 1 : 0;
        if (first) parameters[0].flags &= ~uint32_t{CHB_IN_OUT};
        if (is_finished_) refuse(head, "is bound after an engine has the module");
        if (bracket != head.npos) {
            const std::vector<std::string_view> parts = detail::split_parameters(head.substr(bracket + 1));
            if (first + parts.size() != parameters.size()) refuse(head, "does not name each parameter once");
            for (size_t i = 0; i < parts.size() && first + i < parameters.size(); i++) {
                const size_t equals = parts[i].find('=');
                parameters[first + i].name = keep_text(detail::trimmed(parts[i].substr(0, equals)));
                if (equals != head.npos)
                    parameters[first + i].default_text = keep_text(detail::trimmed(parts[i].substr(equals + 1)));
            }
        }
        chb_function *made = keep(chb_function{});
        made->name = keep_text(detail::trimmed(head.substr(0, bracket)));
        made->symbol = ""; // translated scripts link to it by name
        made->flags = flags;
        made->parameters = parameters.data();
        made->parameter_count = detail::count(parameters);
        made->result = returned;
        return made;
    }

    template <class F, class R, class... A>
    chb_function *describe(std::string_view head, uint32_t flags, F callee, R (*shape)(A...)) {
        chb_function *made = declare(head, flags, shape);
        made->invoke = detail::invoke<F, R, A...>;
        made->code = keep(std::move(callee));
        return made;
    }

    // Lists a type after those that its fields or its signature name.
    void list(const chb_type *wanted) {
        detail::type_state *state = state_of(wanted);
        if (!state || std::exchange(state->is_listed, true)) return;
        chb_type &whole = *state->type, &holder = whole.resolve ? *state->target : whole;
        if (state->lacks_resolver) refuse(whole.name, "moves, so it needs found_by()");
        for (const chb_field &each : state->fields) list(each.type);
        if (const chb_function *shape = whole.signature) {
            list(shape->result.type);
            for (uint32_t i = 0; i < shape->parameter_count; i++) list(shape->parameters[i].type);
        }
        holder.fields = keep(state->fields)->data();
        holder.field_count = detail::count(state->fields);
        whole.functions = keep(state->functions)->data();
        whole.function_count = detail::count(state->functions);
        whole.enumerators = keep(state->enumerators)->data();
        whole.enumerator_count = detail::count(state->enumerators);
        listed_types_.push_back(&whole);
    }

    const chb_module *finish() {
        std::call_once(finished_, [this] {
            for (const detail::type_state &state : types_) list(state.type);
            descriptor_.types = listed_types_.data();
            descriptor_.type_count = detail::count(listed_types_);
            descriptor_.functions = keep(functions_)->data();
            descriptor_.function_count = detail::count(functions_);
            is_finished_ = true;
        });
        return &descriptor_;
    }
};

} // namespace chb

#endif
