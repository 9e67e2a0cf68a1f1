// Globals outlive a scene.
bool isDemo;
int bestScore;

const Color WHITE = Color(0xf2f6ff), GREY = Color(0x9aa6cc), NIGHT = Color(0x090b1c);
const Color TEAL = Color(0x38e8d0), GOLD = Color(0xffc457), RED = Color(0xf0507a);

void announce(const string &in news) { println("[" + formatFloat(Time::StepCount() / 60.0, "", 4, 1) + " s] " + news); }

// Bearings are in degrees, anticlockwise from the right.
vec3 heading(float bearing) { return vec3(cos(radians(bearing)), sin(radians(bearing)), 0); }
float bearingOf(const vec3 &in way) { return degrees(atan2(way.y, way.x)); }

// The shorter way round, from -180 to 180.
float turnBetween(float start, float end) { return end - start - 360 * round((end - start) / 360); }

void writeCentred(const string &in text, int y, int size, Color color) {
    Screen::Text(text, Screen::Width() / 2, y, size, color, Screen::Center);
}

// From 0.4 to 1 and back, about once a second.
float pulse() { return 0.7f + 0.3f * sin(Time::FrameCount() * 0.1f); }

void startBattle(bool asDemo) {
    isDemo = asDemo;
    Scene::Request("battle");
}
