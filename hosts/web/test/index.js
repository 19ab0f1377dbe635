// One process runs all the tests, so that they share a browser and its compiled shaders.

import "./player.js";
import "./three.js";
import "./gallery.js";
import "./manual.js";
import "./shaders.js";
