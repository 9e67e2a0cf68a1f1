// SDL2, with its dummy drivers.

SDL_Surface@ surface;
SDL_PixelFormat@ format;

void case_start() {
    SDL_version version;
    SDL_GetVersion(version);
    println(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_EVENTS) + " " + SDL_GetCurrentVideoDriver() + " " + version.major);  // > 0 dummy 2
    println(SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software") == SDL_TRUE ? SDL_GetHint(SDL_HINT_RENDER_DRIVER) : "");  // > software
}

void case_a_window_is_drawn_and_read_back() {
    SDL_Window@ window = SDL_CreateWindow("Cherub", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 64, 48, SDL_WINDOW_HIDDEN);
    int width = 0, height = 0;
    SDL_GetWindowSize(window, width, height);
    println(SDL_GetWindowTitle(window) + " " + width + " " + height);  // > Cherub 64 48
    SDL_Renderer@ renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE);
    SDL_SetRenderDrawColor(renderer, 0, 0, 255, 255);
    SDL_RenderFillRect(renderer, null);
    SDL_SetRenderDrawColor(renderer, 255, 0, 0, 255);
    SDL_RenderFillRects(renderer, {SDL_Rect(0, 0, 1, 1)}, 1);
    c_pointer pixels(8);
    SDL_RenderReadPixels(renderer, SDL_Rect(0, 0, 2, 1), SDL_PIXELFORMAT_RGBA32, pixels, 8);
    println(pixels[0] + " " + pixels[2] + " " + pixels[4] + " " + pixels[6]);  // > 255 0 0 255
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
}

void case_a_surface_and_its_parts_end_together() {
    @surface = SDL_CreateRGBSurfaceWithFormat(0, 8, 4, 32, SDL_PIXELFORMAT_ARGB8888);
    @format = surface.format;
    Uint32 teal = SDL_MapRGB(format, 0, 128, 128);
    Uint8 r = 1, g = 1, b = 1;
    SDL_GetRGB(teal, format, r, g, b);
    println(surface.pitch + " " + format.BitsPerPixel + " " + surface.clip_rect.w + " " + r + " " + g);  // > 32 32 8 0 128
    println(SDL_FillRect(surface, null, teal) + " " + SDL_SaveBMP(surface, "teal.bmp"));  // > 0 0
    SDL_Surface@ loaded = SDL_LoadBMP("teal.bmp");
    SDL_Rect place(6, 0, 0, 0);
    println(loaded.w + " " + SDL_BlitSurface(loaded, null, surface, place) + " " + place.w);  // > 8 0 2
    SDL_FreeSurface(loaded);
    SDL_FreeSurface(surface);
    refused(function() { println("" + surface.w); });  // > The SDL_Surface has been freed
    refused(function() { SDL_MapRGB(format, 0, 0, 0); });  // > The argument 'format' of SDL_MapRGB has been freed
    println((SDL_LoadBMP("absent.bmp") is null) + " " + (SDL_GetError() != ""));  // > true true
}

int watch(SDL_Event@ event) { println("watched " + event.key.keysym.sym); return 0; }

void case_events_go_through_their_union() {
    SDL_Event event;
    while (SDL_PollEvent(event) != 0) {}
    SDL_AddEventWatch(watch);
    event.type = SDL_KEYDOWN;
    event.key.keysym.sym = SDLK_a;
    SDL_PushEvent(event);  // > watched 97
    SDL_DelEventWatch(watch);
    event.type = SDL_QUIT;
    SDL_PushEvent(event);
    for (SDL_Event next; SDL_PollEvent(next) != 0;)
        switch (next.type) {
        case SDL_KEYDOWN: println(SDL_GetKeyName(next.key.keysym.sym)); break;  // > A
        case SDL_QUIT: println("quit"); break;  // > quit
        }
    int keys = 0;
    println(SDL_GetKeyboardState(keys).length() + " " + keys);  // > 512 512
}

void case_a_stream_reads_memory_that_the_script_has_dropped() {
    SDL_RWops@ stream = SDL_RWFromConstMem("a text of some length, " + SDL_abs(-1), 24);
    array<uint8> bytes(4);
    println(SDL_RWread(stream, bytes, 2, 2) + " " + bytes[2] + " " + SDL_RWclose(stream));  // > 2 116 0
    refused(function() { array<uint8> few(3); SDL_RWread(SDL_RWFromFile("teal.bmp", "rb"), few, 2, 2); });  // > The argument 'ptr' of SDL_RWread is given a count beyond its length, 3
    SDL_Quit();
}
