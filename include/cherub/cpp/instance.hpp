// Part of <cherub/cherub.hpp>: script objects, calls and fields, with C++ types.
#ifndef CHERUB_CPP_INSTANCE_HPP
#define CHERUB_CPP_INSTANCE_HPP

#include <cherub/cpp/binding.hpp>
#include <cherub/json.h>

#include <memory>
#include <utility>
#include <vector>

namespace chb {

// What a call gives. After a failure, which has been reported, the value is zero or empty.
template <class T = void> struct result {
    chb_status status = CHB_OK;
    T value{};
    explicit operator bool() const { return status == CHB_OK; }
};
template <> struct result<void> {
    chb_status status = CHB_OK;
    explicit operator bool() const { return status == CHB_OK; }
};

namespace detail {

// The C engine's user data. Handles share it, so they may outlive the engine.
struct link : std::enable_shared_from_this<link> {
    chb_engine *engine = nullptr;
    void *user = nullptr;
};

inline link &link_of(chb_engine *engine) { return *static_cast<link *>(chb_engine_user(engine)); }

// The one handle of all the copies of an instance, so that the object's tasks last as long as any of them.
struct holding {
    holding(chb_engine *engine, chb_instance handle) : source(link_of(engine).shared_from_this()), id(handle) {}
    holding(const holding &) = delete;
    holding &operator=(const holding &) = delete;
    ~holding() {
        if (source->engine) chb_instance_destroy(source->engine, id);
    }

    std::shared_ptr<link> source;
    chb_instance id;
};

inline chb_status report(chb_engine *engine, chb_status status, const std::string &message) {
    chb_context *cx = chb_engine_context(engine);
    chb_raise(cx, message.c_str());
    chb_report_exception(cx);
    return status;
}

} // namespace detail

class member;

// A reference to a script object, which keeps it alive. Once the engine has ended it is null.
class instance {
  public:
    instance() = default;
    // Takes over a handle of a chb::engine's.
    instance(chb_engine *engine, chb_instance handle) : held_(std::make_shared<detail::holding>(engine, handle)) {}

    explicit operator bool() const { return object() != nullptr; }
    bool operator==(const instance &other) const { return object() == other.object(); }
    bool operator!=(const instance &other) const { return !(*this == other); }

    chb_engine *owner() const { return held_ ? held_->source->engine : nullptr; }
    chb_instance id() const { return held_ ? held_->id : chb_no_instance(); }
    chb_object *object() const { return owner() ? chb_instance_object(owner(), id()) : nullptr; }
    const chb_type *type() const { return *this ? object()->type : nullptr; }
    std::string_view class_name() const { return *this ? type()->name : ""; }

    // Looks the method up each time; engine::method does that once.
    template <class R = void, class... A> result<R> call(const char *method, A &&...arguments) const;

    // A path is as in <cherub/engine.h>: "health", "path[0].x".
    template <class T> result<T> get(const std::string &path) const;
    template <class T> result<> set(const std::string &path, T &&value) const;
    // With an `attribute`, only those that have it.
    std::vector<member> fields(const char *attribute = nullptr) const;

    // Link Cherub::json for these.
    result<std::string> to_json() const {
        const char *json = nullptr;
        const chb_status status = owner() ? chb_instance_to_json(owner(), id(), &json) : CHB_ERROR_STALE;
        return {status, json ? json : ""};
    }
    result<> apply_json(const std::string &json) const {
        return {owner() ? chb_instance_apply_json(owner(), id(), json.c_str()) : CHB_ERROR_STALE};
    }

  private:
    std::shared_ptr<detail::holding> held_;
};

// An instance that implements a bound interface. Bound functions take and return these.
template <class Interface> class handle : public instance {
  public:
    using interface_tag = Interface;
    handle() = default;
    // Null unless the class implements it.
    handle(instance any) {
        if (any && chb_type_is_a(any.type(), binding<Interface>::site.type)) instance::operator=(std::move(any));
    }
};

namespace detail {

template <class T> constexpr bool is_handle = false;
template <class T> constexpr bool is_handle<handle<T>> = true;

inline instance hold(chb_engine *engine, chb_object *object) {
    chb_instance id;
    chb_instance_hold(engine, object, &id);
    return instance(engine, id);
}

// A C++ value as the C API takes it, for as long as the C++ value lasts.
struct argument {
    chb_value value{};
    instance proxy;

    template <class T> argument(chb_engine *engine, T &&given) {
        using B = std::decay_t<T>;
        if constexpr (std::is_same_v<B, bool>)
            value = chb_bool_value(given);
        else if constexpr (std::is_floating_point_v<B>)
            value = chb_real_value(given);
        else if constexpr (std::is_unsigned_v<B>)
            value = chb_uint_value(given);
        else if constexpr (std::is_integral_v<B>)
            value = chb_int_value(given);
        else if constexpr (is<B, form::value>)
            value = chb_struct_value(binding<B>::site.type, &given);
        else if constexpr (std::is_enum_v<B>)
            value = chb_int_value(static_cast<int32_t>(given));
        else if constexpr (std::is_null_pointer_v<B>)
            value = chb_instance_value(chb_no_instance());
        else if constexpr (std::is_convertible_v<B, const char *>)
            value = chb_text_value(given);
        else if constexpr (is_text<B>)
            value = chb_bytes_value(given.data(), given.size());
        else if constexpr (std::is_base_of_v<instance, B>)
            pass_instance(engine, given);
        else if constexpr (is<B, form::object>)
            pass_object(engine, binding<B>::site.type, std::addressof(given));
        else if constexpr (is<pointee<B>, form::object>)
            pass_object(engine, binding<pointee<B>>::site.type, given);
        else
            static_assert(never<T>, "scripts cannot take this type: give it a CHB_BIND_ line");
    }

    // Another engine's instance would name the wrong object here, so it stays "nothing", which the call refuses.
    void pass_instance(chb_engine *engine, const instance &given) {
        if (!given || given.owner() == engine) value = chb_instance_value(given ? given.id() : chb_no_instance());
    }

    void pass_object(chb_engine *engine, const chb_type *type, const void *address) {
        if (!type->name) return;
        chb_context *cx = chb_engine_context(engine);
        chb_object *object = chb_proxy_of(cx, type, address, nullptr);
        if (address && !object) return chb_report_exception(cx);
        proxy = hold(engine, object);
        chb_release(cx, object);
        value = chb_instance_value(proxy.id());
    }
};

template <class T> bool read_integer(const chb_value &value, T &out) {
    const bool is_negative = value.tag != CHB_TAG_UINT && value.as.integer < 0;
    out = static_cast<T>(value.as.natural);
    return static_cast<uint64_t>(out) == value.as.natural && is_negative == (std::is_signed_v<T> && !(out + 0.0 >= 0));
}

// False if the value is not a T. `object` is what the value refers to, if anything.
template <class T> bool read(const chb_value &value, instance &&object, T &out) {
    const bool is_integer = value.tag == CHB_TAG_INT || value.tag == CHB_TAG_UINT || value.tag == CHB_TAG_ENUM;
    if constexpr (std::is_same_v<T, bool>) {
        if (value.tag != CHB_TAG_BOOL) return false;
        out = value.as.boolean;
    } else if constexpr (std::is_integral_v<T>) {
        return is_integer && read_integer(value, out);
    } else if constexpr (std::is_floating_point_v<T>) {
        if (value.tag == CHB_TAG_REAL)
            out = static_cast<T>(value.as.real);
        else if (value.tag == CHB_TAG_UINT)
            out = static_cast<T>(value.as.natural);
        else if (is_integer)
            out = static_cast<T>(value.as.integer);
        else
            return false;
    } else if constexpr (std::is_same_v<T, std::string>) {
        if (value.tag != CHB_TAG_STRING) return false;
        out.assign(value.as.text, value.size);
    } else if constexpr (is<T, form::value> || is<T, form::enumeration>) {
        if (value.type != binding<T>::site.type) return false;
        if constexpr (is<T, form::value>)
            out = *static_cast<const T *>(value.as.address);
        else
            out = static_cast<T>(value.as.integer);
    } else if constexpr (std::is_base_of_v<instance, T>) {
        const bool was_null = !object;
        out = T(std::move(object));
        return value.type && chb_type_is_object(value.type) && (was_null || out);
    } else if constexpr (std::is_pointer_v<T> && is<pointee<T>, form::object>) {
        if (value.type != binding<pointee<T>>::site.type) return false;
        const auto *proxy = reinterpret_cast<const chb_proxy *>(object.object());
        // What scripts own would end with this last reference.
        if (proxy && proxy->release && proxy->object.references == 1) return false;
        out = proxy ? static_cast<T>(proxy->target) : nullptr;
    } else {
        static_assert(never<T>,
                      "scripts cannot give this type: use a number, std::string, chb::instance or a bound type");
    }
    return true;
}

template <class T>
result<T> receive(chb_engine *engine, chb_status status, const chb_value &value, const char *source) {
    result<T> out{status};
    if constexpr (!std::is_void_v<T>) {
        if (status != CHB_OK) return out;
        const bool is_object = value.type && chb_type_is_object(value.type);
        if (read(value, is_object ? instance(engine, value.as.instance) : instance(), out.value)) return out;
        const std::string type = value.type ? value.type->name : "void";
        return {report(engine, CHB_ERROR_TYPE, "the " + type + " from '" + source + "' does not fit the host's type")};
    }
    return out;
}

template <class T> result<T> get(chb_engine *engine, chb_instance from, const std::string &path) {
    chb_value value;
    const chb_status status = chb_instance_get(engine, from, path.c_str(), &value);
    return receive<T>(engine, status, value, path.c_str());
}

// Converts the arguments, runs `call(arguments, count, result)` and converts its result.
template <class R, class Call, class... A>
result<R> perform(chb_engine *engine, const char *name, Call call, const A &...converted) {
    const chb_value values[] = {converted.value..., chb_value{}};
    chb_value value{};
    const chb_status status = call(values, uint32_t{sizeof...(A)}, std::is_void_v<R> ? nullptr : &value);
    // An optional function that is missing gives nothing.
    if (status == CHB_OK && value.tag == CHB_TAG_NONE && !name) return {};
    return receive<R>(engine, status, value, name ? name : "an optional function");
}

} // namespace detail

// A script's function or method that has been looked up, by engine::function or engine::method.
class callable {
  public:
    callable() = default;
    callable(chb_engine *engine, const chb_callable_desc &desc)
        : link_(detail::link_of(engine).shared_from_this()), name_(desc.method ? desc.method : desc.function),
          is_optional_(desc.optional), status_(chb_engine_resolve(engine, &desc, &id_)) {}

    explicit operator bool() const { return status_ == CHB_OK; }

    template <class R = void, class... A> result<R> call(A &&...arguments) const {
        return call_on<R>(instance(), arguments...);
    }

    template <class R = void, class... A> result<R> call_on(const instance &self, A &&...arguments) const {
        chb_engine *engine = link_ ? link_->engine : nullptr;
        if (status_ != CHB_OK) return {status_};
        if (!engine) return {CHB_ERROR_STALE};
        const chb_instance receiver = self.owner() == engine ? self.id() : chb_no_instance();
        const auto run = [&](const chb_value *values, uint32_t count, chb_value *out) {
            return chb_engine_call(engine, id_, receiver, values, count, out);
        };
        return detail::perform<R>(engine, is_optional_ ? nullptr : name_.c_str(), run,
                                  detail::argument(engine, arguments)...);
    }

  private:
    std::shared_ptr<detail::link> link_;
    std::string name_;
    bool is_optional_ = false;
    chb_callable id_{};
    chb_status status_ = CHB_ERROR_STALE;
};

// A field or element of an instance: chb_member's `tag`, `type` and `length`, as they were when it was listed.
class member : public chb_member {
  public:
    member(instance object, std::string path, const chb_member &found)
        : chb_member(found), object_(std::move(object)), path_(std::move(path)) {}

    // A field's name, or an element's "[2]".
    const char *name() const { return field ? field->name : &path_[path_.rfind('[')]; }
    const std::string &path() const { return path_; }
    const chb_attribute *attribute(const char *wanted) const {
        return field ? chb_metadata_find_attribute(field->metadata, wanted) : nullptr;
    }

    template <class T> bool is() const {
        if constexpr (std::is_arithmetic_v<T>)
            return type == detail::number_type<T>();
        else if constexpr (detail::is_text<T>)
            return tag == CHB_TAG_STRING;
        else
            return type == binding<T>::site.type;
    }
    template <class T> result<T> get() const { return object_.get<T>(path_); }
    template <class T> result<> set(T &&value) const { return object_.set(path_, value); }
    result<> resize(uint32_t count) const {
        return {object_ ? chb_instance_resize(object_.owner(), object_.id(), path_.c_str(), count) : CHB_ERROR_STALE};
    }

    // The elements of an array, or the fields of a struct or an object.
    std::vector<member> children(const char *with_attribute = nullptr) const {
        std::vector<member> found;
        if (!object_ || is_null) return found;
        chb_engine *engine = object_.owner();
        for (uint32_t i = 0; tag == CHB_TAG_ARRAY && i < length; i++) {
            const std::string element = path_ + "[" + std::to_string(i) + "]";
            chb_member item;
            if (chb_instance_inspect(engine, object_.id(), element.c_str(), &item) != CHB_OK) break;
            found.emplace_back(object_, element, item);
        }
        if (tag != CHB_TAG_STRUCT && tag != CHB_TAG_OBJECT) return found;
        const auto list = [&](chb_member *members, size_t capacity) {
            return chb_instance_list_fields(engine, object_.id(), path_.c_str(), with_attribute, members,
                                            static_cast<uint32_t>(capacity));
        };
        std::vector<chb_member> members(list(nullptr, 0));
        members.resize(list(members.data(), members.size()));
        for (const chb_member &item : members)
            found.emplace_back(object_, (path_.empty() ? "" : path_ + ".") + item.field->name, item);
        return found;
    }

  private:
    instance object_;
    std::string path_;
};

template <class R, class... A> result<R> instance::call(const char *method, A &&...arguments) const {
    if (!owner()) return {CHB_ERROR_STALE};
    chb_callable_desc desc{};
    desc.method = method;
    return callable(owner(), desc).call_on<R>(*this, arguments...);
}

// To the C API a null instance means the globals, which a handle that has gone null must not reach.
template <class T> result<T> instance::get(const std::string &path) const {
    if (!*this) return {CHB_ERROR_STALE};
    return detail::get<T>(owner(), id(), path);
}

template <class T> result<> instance::set(const std::string &path, T &&value) const {
    if (!*this) return {CHB_ERROR_STALE};
    return {chb_instance_set(owner(), id(), path.c_str(), detail::argument(owner(), value).value)};
}

inline std::vector<member> instance::fields(const char *attribute) const {
    chb_member whole{};
    whole.tag = CHB_TAG_OBJECT;
    return member(*this, "", whole).children(attribute);
}

} // namespace chb

#endif
