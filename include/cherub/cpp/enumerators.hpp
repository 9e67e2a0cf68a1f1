// Part of <cherub/cherub.hpp>: an enum's names, which a compiler gives away in the names of templates.
#ifndef CHERUB_CPP_ENUMERATORS_HPP
#define CHERUB_CPP_ENUMERATORS_HPP

#include <cherub/cpp/module.hpp>

#include <limits>

namespace chb {
namespace detail {

// Ends with "Key::Up]" for an enumerator, and with "(Key)7]" or "7]" for any other value.
template <auto value> const char *spelled() {
#if defined(__GNUC__) || defined(__clang__)
    return __PRETTY_FUNCTION__;
#else
    static_assert(never<decltype(value)>, "this compiler does not tell an enum's names: list them");
#endif
}

inline std::string_view enumerator_in(std::string_view spelling) {
    spelling.remove_suffix(1);
    const std::string_view last = spelling.substr(spelling.find_last_of(" :)") + 1);
    return last.front() == '-' || (last.front() >= '0' && last.front() <= '9') ? std::string_view() : last;
}

// Only with an underlying type of its own may an enum take any value.
template <class T, class = void> constexpr bool takes_any_value = false;
template <class T> constexpr bool takes_any_value<T, std::void_t<decltype(T{0})>> = true;

template <class T, int least, int... steps> std::vector<const char *> spellings(std::integer_sequence<int, steps...>) {
    return {spelled<static_cast<T>(least + steps)>()...};
}

} // namespace detail

template <class T, int least, int most> module &module::enumeration(std::string_view head) {
    static_assert(detail::takes_any_value<T>, "list this enum's names, or make it an enum class");
    using limits = std::numeric_limits<std::underlying_type_t<T>>;
    constexpr int first = least < (limits::min)() + 0LL ? int((limits::min)()) : least;
    constexpr int last = most > (limits::max)() + 0LL ? int((limits::max)()) : most;
    detail::type_state &state = own<T>(head);
    int32_t value = first;
    for (const char *spelling : detail::spellings<T, first>(std::make_integer_sequence<int, last - first + 1>())) {
        const std::string_view name = detail::enumerator_in(spelling);
        if (!name.empty()) state.enumerators.push_back({keep_text(name), value});
        value++;
    }
    return *this;
}

} // namespace chb

#endif
