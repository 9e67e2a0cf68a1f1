// An inspector for any script class: all that it knows comes from the fields' types and attributes.
#include "inspector.hpp"

#include <imgui.h>

#include <algorithm>
#include <cctype>
#include <optional>

namespace {

constexpr float label_width = 120;
const ImVec4 heading_colour(0.98f, 0.78f, 0.36f, 1);

struct Range {
    double least, most;
};

const char *text_of(const chb::member &member, const char *name) {
    const chb_attribute *attribute = member.attribute(name);
    return attribute && attribute->argument_count ? attribute->arguments[0].text : "";
}

std::optional<Range> range_of(const chb::member &member) {
    const chb_attribute *attribute = member.attribute("Range");
    if (!attribute || attribute->argument_count != 2) return {};
    return Range{attribute->arguments[0].number, attribute->arguments[1].number};
}

// "trailLength" becomes "Trail length".
std::string label_of(std::string_view name) {
    std::string label;
    for (const unsigned char c : name) {
        if (std::isupper(c) && !label.empty()) label += ' ';
        label += char(label.empty() ? std::toupper(c) : std::tolower(c));
    }
    return label;
}

// Leaves the rest of the line to the next widget.
void begin_row(const std::string &label) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label.c_str());
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(label_width, ImGui::GetCursorPosX()));
    ImGui::SetNextItemWidth(-1);
}

void show_tooltip(const chb::member &member) {
    const char *text = text_of(member, "Tooltip");
    if (*text && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) ImGui::SetTooltip("%s", text);
}

// `draw` gets a copy of the value, and says whether it changed it.
template <class T, class Draw> void edit(const chb::member &member, Draw draw) {
    T value = member.get<T>().value;
    if (draw(value)) member.set(value);
}

template <class T> void edit_number(const chb::member &member, ImGuiDataType type, const std::optional<Range> &range) {
    const char *format = std::is_integral_v<T> ? nullptr : "%.2f";
    edit<T>(member, [&](T &value) {
        if (!range) return ImGui::DragScalar("##value", type, &value, 0.1f, nullptr, nullptr, format);
        const T least = T(std::is_signed_v<T> ? range->least : std::max(range->least, 0.0)), most = T(range->most);
        return ImGui::SliderScalar("##value", type, &value, &least, &most, format, ImGuiSliderFlags_AlwaysClamp);
    });
}

bool draw_text(std::string &text) {
    std::string room = text + std::string(256, '\0');
    if (!ImGui::InputText("##value", room.data(), room.size())) return false;
    text = room.c_str();
    return true;
}

bool draw_enum(const chb_type &type, int32_t &value) {
    const chb_enumerator *begin = type.enumerators, *end = begin + type.enumerator_count;
    const auto current = std::find_if(begin, end, [&](const chb_enumerator &each) { return each.value == value; });
    if (!ImGui::BeginCombo("##value", current != end ? current->name : "?")) return false;
    const int32_t before = value;
    for (const chb_enumerator *each = begin; each != end; each++)
        if (ImGui::Selectable(each->name, each == current)) value = each->value;
    ImGui::EndCombo();
    return value != before;
}

bool draw_reference(Scene &scene, EntityId &id) {
    const Entity *current = scene.find(id);
    if (!ImGui::BeginCombo("##value", current ? current->name.c_str() : "None")) return false;
    const EntityId before = id;
    if (ImGui::Selectable("None", !current)) id = EntityId::none;
    for (const Entity &entity : scene.entities) {
        ImGui::PushID(int(entity.id));
        if (ImGui::Selectable(entity.name.c_str(), &entity == current)) id = entity.id;
        ImGui::PopID();
    }
    ImGui::EndCombo();
    return id != before;
}

void edit_value(Scene &scene, const chb::member &member, const std::optional<Range> &range) {
    if (member.tag == CHB_TAG_BOOL)
        edit<bool>(member, [](bool &on) { return ImGui::Checkbox("##value", &on); });
    else if (member.tag == CHB_TAG_INT)
        edit_number<int64_t>(member, ImGuiDataType_S64, range);
    else if (member.tag == CHB_TAG_UINT)
        edit_number<uint64_t>(member, ImGuiDataType_U64, range);
    else if (member.tag == CHB_TAG_REAL)
        edit_number<double>(member, ImGuiDataType_Double, range);
    else if (member.tag == CHB_TAG_STRING)
        edit<std::string>(member, draw_text);
    else if (member.tag == CHB_TAG_ENUM)
        edit<int32_t>(member, [&](int32_t &value) { return draw_enum(*member.type, value); });
    else if (member.is<EntityId>())
        edit<EntityId>(member, [&](EntityId &id) { return draw_reference(scene, id); });
    else if (member.is<glm::vec2>())
        edit<glm::vec2>(member, [](glm::vec2 &v) { return ImGui::DragFloat2("##value", &v.x, 1, 0, 0, "%.1f"); });
    else if (member.is<glm::vec3>())
        edit<glm::vec3>(member, [](glm::vec3 &v) { return ImGui::ColorEdit3("##value", &v.x); });
    else
        ImGui::TextDisabled("%s", member.is_null ? "null" : member.type->name);
}

void inspect_members(Scene &scene, std::vector<chb::member> members);

// An array's elements have the array's range.
void inspect_member(Scene &scene, const chb::member &member, const std::optional<Range> &range) {
    ImGui::PushID(member.name());
    if (member.is_null || (member.tag != CHB_TAG_ARRAY && member.tag != CHB_TAG_OBJECT)) {
        ImGui::BeginGroup();
        begin_row(label_of(member.name()));
        edit_value(scene, member, range);
        ImGui::EndGroup();
        show_tooltip(member);
    } else {
        const bool is_open = ImGui::TreeNodeEx(label_of(member.name()).c_str(),
                                               member.tag == CHB_TAG_ARRAY ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        show_tooltip(member);
        if (is_open && member.tag == CHB_TAG_OBJECT) inspect_members(scene, member.children());
        if (is_open && member.tag == CHB_TAG_ARRAY) {
            for (const chb::member &element : member.children()) inspect_member(scene, element, range);
            if (ImGui::SmallButton("Add")) member.resize(member.length + 1);
            ImGui::SameLine();
            if (ImGui::SmallButton("Remove") && member.length) member.resize(member.length - 1);
        }
        if (is_open) ImGui::TreePop();
    }
    ImGui::PopID();
}

// Fields with no group come first, and then each group in the order of its first field.
void inspect_members(Scene &scene, std::vector<chb::member> members) {
    const auto is_hidden = [](const chb::member &member) { return !chb_field_is_shown(member.field); };
    members.erase(std::remove_if(members.begin(), members.end(), is_hidden), members.end());
    std::vector<std::string> groups = {""};
    for (const chb::member &member : members)
        if (!std::count(groups.begin(), groups.end(), text_of(member, "Group")))
            groups.emplace_back(text_of(member, "Group"));

    for (const std::string &group : groups) {
        if (!group.empty() && !ImGui::CollapsingHeader(group.c_str(), ImGuiTreeNodeFlags_DefaultOpen)) continue;
        for (const chb::member &member : members) {
            if (group != text_of(member, "Group")) continue;
            if (member.attribute("Header")) {
                ImGui::Spacing();
                ImGui::TextColored(heading_colour, "%s", text_of(member, "Header"));
            }
            inspect_member(scene, member, range_of(member));
        }
    }
}

template <class Draw> void row(const char *label, Draw draw) {
    ImGui::PushID(label);
    begin_row(label);
    draw();
    ImGui::PopID();
}

void choose_script(Scene &scene, const Entity &entity) {
    const EntityId id = entity.id;
    const chb_type *current = entity.script.type();
    if (!ImGui::BeginCombo("##value", current ? current->name : "None")) return;
    for (const chb_type *type : scene.engine.classes("Behaviour"))
        if (ImGui::Selectable(type->name, type == current) && type != current) scene.attach(id, type->name);
    ImGui::EndCombo();
}

} // namespace

void inspect_script(Scene &scene, const chb::instance &script) { inspect_members(scene, script.fields()); }

void inspect_entity(Scene &scene, EntityId id) {
    Entity *entity = scene.find(id);
    if (!entity) return ImGui::TextDisabled("Select an entity");
    row("Name", [&] { draw_text(entity->name); });
    row("Position", [&] { ImGui::DragFloat2("##value", &entity->position.x, 1, 0, 0, "%.1f"); });
    row("Colour", [&] { ImGui::ColorEdit3("##value", &entity->colour.x); });
    row("Size", [&] { ImGui::SliderFloat("##value", &entity->size, 1, 80, "%.1f"); });
    ImGui::Separator();
    row("Script", [&] { choose_script(scene, *entity); });
    // A new script's constructor may have moved it.
    if ((entity = scene.find(id))) inspect_script(scene, entity->script);
}
