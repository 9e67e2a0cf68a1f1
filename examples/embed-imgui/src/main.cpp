// Usage: orrery [--screenshot FILE.bmp]    With that option it runs for 300 fixed steps, saves the window and ends.
#include "inspector.hpp"
#include "orrery_scripts.h"

#include <SDL.h>
#include <SDL_opengl.h>
#include <backends/imgui_impl_opengl2.h>
#include <backends/imgui_impl_sdl.h>
#include <imgui.h>

#include <algorithm>
#include <cstdio>

namespace {

constexpr float list_width = 190, inspector_width = 360;

struct Editor {
    Scene scene;
    EntityId selected = EntityId::none;
    bool is_playing = true;
};

ImU32 packed(glm::vec3 colour, float opacity) { return ImColor(colour.r, colour.g, colour.b, opacity); }

void draw_entity(ImDrawList &canvas, const Entity &entity, ImVec2 at, bool is_selected) {
    const ImU32 colour = packed(entity.colour, 1);
    for (int glow = 1; glow <= 8; glow++)
        canvas.AddCircleFilled(at, entity.size * (1 + 0.08f * float(glow)), packed(entity.colour, 0.035f), 48);
    if (entity.shape == Shape::Ring)
        canvas.AddCircle(at, entity.size, colour, 48, 3);
    else
        canvas.AddCircleFilled(at, entity.size, colour, entity.shape == Shape::Diamond ? 4 : 48);
    if (is_selected) canvas.AddCircle(at, entity.size + 6, IM_COL32_WHITE, 48, 1.5f);
    const float width = ImGui::CalcTextSize(entity.name.c_str()).x;
    canvas.AddText({at.x - width / 2, at.y + entity.size + 8}, IM_COL32(200, 208, 224, 255), entity.name.c_str());
}

void draw_scene(Editor &editor) {
    const ImGuiIO &io = ImGui::GetIO();
    const glm::vec2 origin((io.DisplaySize.x + list_width - inspector_width) / 2, io.DisplaySize.y / 2);
    const auto on_screen = [&](glm::vec2 point) { return ImVec2(origin.x + point.x, origin.y + point.y); };
    const glm::vec2 mouse = glm::vec2(io.MousePos.x, io.MousePos.y) - origin;
    const bool is_clicked = ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !io.WantCaptureMouse;
    ImDrawList &canvas = *ImGui::GetBackgroundDrawList();
    for (const Line &line : editor.scene.lines)
        canvas.AddLine(on_screen(line.from), on_screen(line.to), packed(line.colour, line.opacity), 1.5f);
    for (const Entity &entity : editor.scene.entities) {
        if (is_clicked && glm::distance(mouse, entity.position) < entity.size + 6) editor.selected = entity.id;
        draw_entity(canvas, entity, on_screen(entity.position), entity.id == editor.selected);
    }
}

void begin_panel(const char *title, float left, float width) {
    ImGui::SetNextWindowPos({left, 0});
    ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin(title, nullptr, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse);
}

void draw_panels(Editor &editor) {
    Scene &scene = editor.scene;
    begin_panel("Entities", 0, list_width);
    if (ImGui::Button(editor.is_playing ? "Pause" : "Play", {50, 0})) editor.is_playing = !editor.is_playing;
    ImGui::SameLine();
    if (ImGui::Button("Add")) editor.selected = scene.spawn("Entity");
    ImGui::SameLine();
    if (ImGui::Button("Delete")) scene.destroy(editor.selected);
    ImGui::Separator();
    for (const Entity &entity : scene.entities) {
        ImGui::PushID(int(entity.id));
        if (ImGui::Selectable(entity.name.c_str(), entity.id == editor.selected)) editor.selected = entity.id;
        ImGui::PopID();
    }
    ImGui::End();

    begin_panel("Inspector", ImGui::GetIO().DisplaySize.x - inspector_width, inspector_width);
    inspect_entity(scene, editor.selected);
    ImGui::End();
}

void draw_frame(Editor &editor, SDL_Window *window) {
    ImGui_ImplOpenGL2_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
    draw_panels(editor);
    draw_scene(editor);
    ImGui::Render();
    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glClearColor(0.03f, 0.04f, 0.08f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
}

bool save_screenshot(Editor &editor, SDL_Window *window, const char *path) {
    for (int i = 0; i < 300; i++) editor.scene.step(1.0f / 60);
    // The first frame only measures the windows.
    for (int i = 0; i < 2; i++) draw_frame(editor, window);
    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
    if (!image) return false;
    char *row = static_cast<char *>(image->pixels);
    for (int y = height - 1; y >= 0; y--, row += image->pitch)
        glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
    const bool is_saved = SDL_SaveBMP(image, path) == 0;
    SDL_FreeSurface(image);
    return is_saved;
}

void run(Editor &editor, SDL_Window *window) {
    for (;;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT) return;
            ImGui_ImplSDL2_ProcessEvent(&event);
        }
        if (editor.is_playing) editor.scene.step(std::min(ImGui::GetIO().DeltaTime, 0.1f));
        draw_frame(editor, window);
        SDL_GL_SwapWindow(window);
    }
}

void start_imgui(SDL_Window *window, SDL_GLContext context) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGuiStyle &style = ImGui::GetStyle();
    style.FrameRounding = style.GrabRounding = 3;
    style.FramePadding = {6, 4};
    style.ItemSpacing = {8, 6};
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_WindowBg] = {0.09f, 0.10f, 0.14f, 1};
    style.Colors[ImGuiCol_SliderGrab].w = 0.55f; // the number shows through
    style.Colors[ImGuiCol_TitleBg] = style.Colors[ImGuiCol_TitleBgActive];
    ImGui_ImplSDL2_InitForOpenGL(window, context);
    ImGui_ImplOpenGL2_Init();
}

int fail(const char *message) {
    std::fprintf(stderr, "orrery: %s\n", message);
    return 1;
}

} // namespace

int main(int count, char **arguments) {
    const char *screenshot = count == 3 && std::string_view(arguments[1]) == "--screenshot" ? arguments[2] : nullptr;
    if (count > 1 && !screenshot) return fail("the only option is --screenshot FILE.bmp");

    Editor editor;
    if (!editor.scene.engine.load(orrery_scripts)) return 1;
    editor.selected = editor.scene.engine.call<EntityId>("Populate").value;

    if (SDL_Init(SDL_INIT_VIDEO) != 0) return fail(SDL_GetError());
    SDL_Window *window = SDL_CreateWindow("Orrery", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
                                          SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : nullptr;
    if (!context) return fail(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    start_imgui(window, context);

    int status = 0;
    if (!screenshot)
        run(editor, window);
    else if (!save_screenshot(editor, window, screenshot))
        status = fail(SDL_GetError());

    ImGui_ImplOpenGL2_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return status;
}
