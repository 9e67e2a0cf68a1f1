// One process for all, since reading the specification takes longer than most tests.
import "./breakpoints.js";
import "./connections.js";
import "./graphs.js";
import "./limits.js";
import "./lua.js";
import "./saves.js";
import "./stepping.js";
import "./values.js";
