import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { mote, PACKAGE, pack, path, shows, square, visit } from "./rig.js";

test("the gallery lists its packs with the manual's words, and plays the chosen one with its sliders", async () => {
  mkdirSync(path("site/packs"), { recursive: true });
  // Stand-ins for two of the library's effects, which are quick to draw.
  for (const [name, color] of Object.entries({ campfire: "(1, 0, 0, 1)", smoke: "(0, 1, 0, 1)" })) {
    const stage = "stage: Stage(tone_map: Off, bloom: 0, grid: false, backdrop: Solid(color: (0, 0, 0, 1)))";
    const parameter = `Parameter(name: "Glow of ${name}", drives: [Drive(field: "look.color")])`;
    pack(name, `${stage}, parameters: [${parameter}], emitters: [${square(`color: ${color}`)}]`);
    mote(`pack ${name}.ron --out site/packs/${name}.motepack`);
  }
  execFileSync(process.execPath, [join(PACKAGE, "tools/gallery.js"), path("site")]);

  const page = await visit("site/", { size: [1000, 560] });
  await shows(page, [255, 0, 0], 0.67, 0.45);
  assert.deepEqual(await page.locator("nav a").allTextContents(), ["Campfire", "Smoke"]);
  await page.getByRole("link", { name: "Smoke" }).click();
  await page.getByLabel("Glow of smoke").fill("0.5");
  await shows(page, [0, 188, 0], 0.67, 0.45);
  assert.match(await page.locator("#description").textContent(), /flipbook/);
});
