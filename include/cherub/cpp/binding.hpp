// Part of <cherub/cherub.hpp>: which C++ types scripts can see, and as what.
#ifndef CHERUB_CPP_BINDING_HPP
#define CHERUB_CPP_BINDING_HPP

#include <cherub/binding.h>
#include <cherub/engine.h>
#include <cherub/runtime.h>

#include <exception>
#include <string>
#include <string_view>
#include <type_traits>

// Each type gets one of these lines, outside any namespace. `Name` is what scripts call it unless its module says
// otherwise. It also names the descriptor for translated scripts, which is why this cannot be a template.

// Scripts copy it. It must be trivially copyable.
#define CHB_BIND_VALUE(Name, ...) CHB_BIND_AS(value, Name, void, __VA_ARGS__)
#define CHB_BIND_ENUM(Name, ...) CHB_BIND_AS(enumeration, Name, void, __VA_ARGS__)
// Scripts hold handles to it. It stays at one address, until engine::revoke.
#define CHB_BIND_OBJECT(Name, ...) CHB_BIND_AS(object, Name, void, __VA_ARGS__)
// Scripts hold an `Id`, a struct or enum that serves no other type, and each use finds the object.
#define CHB_BIND_MOVING(Name, T, Id)  \
    CHB_BIND_AS(moving, Name, Id, T); \
    template <> struct chb::binding<Id> : chb::binding<T> { static constexpr detail::form form = detail::form::value; }
// Script classes implement it. `Tag` is any struct, and needs no definition.
#define CHB_BIND_INTERFACE(Name, Tag) CHB_BIND_AS(contract, Name, void, Tag)
// A std::function, which scripts know as a funcdef.
#define CHB_BIND_CALLBACK(Name, ...) CHB_BIND_AS(callback, Name, void, __VA_ARGS__)

#define CHB_BIND_AS(how, Name, Id, ...)                                                            \
    extern "C" {                                                                                   \
    inline chb_type chb_type_of_##Name{}, chb_target_of_##Name{};                                  \
    }                                                                                              \
    using chb_bound_##Name = __VA_ARGS__;                                                          \
    using chb_id_##Name = Id;                                                                      \
    template <> struct chb::binding<chb_bound_##Name> {                                            \
        using bound = chb_bound_##Name;                                                            \
        using id = chb_id_##Name;                                                                  \
        static constexpr detail::form form = detail::form::how;                                    \
        static constexpr detail::site site = {#Name, "chb_type_of_" #Name, "chb_target_of_" #Name, \
                                              &chb_type_of_##Name, &chb_target_of_##Name};         \
    }

namespace chb {
namespace detail {

enum class form { none, value, enumeration, object, moving, contract, callback };

// Where a type's descriptors are. The module that describes the type fills them, and clears them when it ends.
struct site {
    const char *name, *symbol, *target_symbol;
    chb_type *type, *target;
};

} // namespace detail

template <class T> struct binding { static constexpr detail::form form = detail::form::none; };

namespace detail {

template <class> constexpr bool never = false;
template <class T> using bare = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T> using pointee = std::remove_cv_t<std::remove_pointer_t<bare<T>>>;

template <class T, form wanted> constexpr bool is = binding<T>::form == wanted;
template <class T> constexpr bool is_found = is<T, form::object> || is<T, form::moving>;
template <class T>
constexpr bool is_text =
    std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view> || std::is_same_v<T, const char *>;
// Whether scripts store it just as C++ does.
template <class T>
constexpr bool is_plain = std::is_arithmetic_v<T> || is<T, form::value> ||
                          (is<T, form::enumeration> && sizeof(T) == sizeof(int32_t));

template <class T> const chb_type *number_type() {
    static_assert(sizeof(T) <= sizeof(double), "scripts have no number of more than 64 bits");
    constexpr bool is_signed = std::is_signed_v<T>;
    if (std::is_same_v<T, bool>) return &chb_bool_type;
    if (std::is_floating_point_v<T>) return sizeof(T) == sizeof(float) ? &chb_float_type : &chb_double_type;
    if (sizeof(T) == 1) return is_signed ? &chb_int8_type : &chb_uint8_type;
    if (sizeof(T) == 2) return is_signed ? &chb_int16_type : &chb_uint16_type;
    if (sizeof(T) == 4) return is_signed ? &chb_int32_type : &chb_uint32_type;
    return is_signed ? &chb_int64_type : &chb_uint64_type;
}

// Runs C++ that C has called. An exception stops here, and its text goes to `fail`.
template <class Body, class Fail> void contain(Body &&body, [[maybe_unused]] Fail &&fail) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        body();
    } catch (const std::exception &error) {
        fail(error.what());
    } catch (...) {
        fail("The host threw a C++ exception");
    }
#else
    body();
#endif
}

// `type` is the plain function type of a function, a pointer to one, a lambda or any other function object.
template <class F, class = void> struct signature {
    static_assert(never<F>, "this has no one signature: name the lambda's parameter types, in place of auto");
};
template <class R, class... A, bool quiet> struct signature<R (*)(A...) noexcept(quiet)> { using type = R(A...); };
template <class R, class C, class... A, bool quiet> struct signature<R (C::*)(A...) noexcept(quiet)> {
    using type = R(A...);
    template <class T> using with_receiver = R(T &, A...);
};
template <class R, class C, class... A, bool quiet> struct signature<R (C::*)(A...) const noexcept(quiet)> {
    using type = R(A...);
    template <class T> using with_receiver = R(const T &, A...);
};
template <class F> struct signature<F, std::void_t<decltype(&F::operator())>> : signature<decltype(&F::operator())> {};

// A value of this type carries a signature to an overload.
template <class F> using signature_of = typename signature<F>::type *;

} // namespace detail
} // namespace chb

#endif
