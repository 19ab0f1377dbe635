// A browser's shader compiler is stricter than naga, most of all about barriers and derivatives in non-uniform control flow.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { mote, open, PACKAGE } from "./rig.js";

/** Pipelines take a software GPU minutes to build, so only their modules are compiled. */
function recordShaders() {
  const { createShaderModule } = GPUDevice.prototype;
  globalThis.modules = new Map();
  Object.assign(GPUDevice.prototype, {
    createComputePipeline: () => ({}),
    createRenderPipeline: () => ({}),
    createShaderModule(descriptor) {
      if (!modules.has(descriptor.code)) modules.set(descriptor.code, createShaderModule.call(this, descriptor));
      return modules.get(descriptor.code);
    },
  });
}

test("the browser accepts every shader of every effect in the library", async (t) => {
  const files = readdirSync(join(PACKAGE, "../../effects")).filter((file) => file.endsWith(".ron"));
  const packs = files.map((file) => mote(`pack builtin:${file}`).trim());
  const page = await open("", { prepare: recordShaders });
  const [count, problems] = await page.evaluate(async (packs) => {
    const { Engine } = await import("mote-web");
    const [engine, problems] = [await Engine.create(), []];
    for (const pack of packs) {
      await engine.load(pack).then(
        (effect) => effect.dispose(),
        (error) => problems.push(error.message),
      );
    }
    return [modules.size, problems];
  }, packs);
  t.diagnostic(`${count} shader modules of ${packs.length} effects`);
  // The attractor asks for larger groups than the software GPU has.
  assert.deepEqual(
    problems.filter((it) => !/needs 1024 threads in a group, and this GPU allows/.test(it)),
    [],
  );
  assert.ok(count > packs.length);
});
