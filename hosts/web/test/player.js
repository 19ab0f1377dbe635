import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  assertColor,
  image,
  MOTE,
  mote,
  openPlayer,
  pack,
  path,
  pixel,
  screenshot,
  shows,
  square,
  write,
} from "./rig.js";

const FRONT = 'raw camera="0, 0, 5" target="0, 0, 0"';
const [BLACK, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const message = (page) => page.locator(".message").textContent();
const failure = (page) => page.evaluate(() => player.ready.then(() => "none").catch((error) => error.code));
const tinted = (name, color, parameter = '"Tint"') =>
  pack(
    name,
    `parameters: [Parameter(name: ${parameter}, value: Color(), drives: [Drive(field: "look.color")])],
    emitters: [${square(`size: 2, color: ${color}`)}]`,
  );

test("a pack with an HLSL kernel and a material looks as `mote render --raw` draws it", async (t) => {
  write(
    "swirl.hlsl",
    `float strength = 4;
    static float heat; // @attribute
    void spawn(inout Particle p, Context ctx) { heat = frac(p.id * 0.37); }
    void update(inout Particle p, Context ctx) { p.velocity += cross(float3(0, 0, 1), p.position) * strength * ctx.dt; }`,
  );
  write(
    "rings.hlsl",
    `static float heat; // @attribute
    float4 shade(Surface s) {
      float rings = 0.6 + 0.4 * cos(length(s.uv - 0.5) * 20);
      return float4(lerp(float3(0.1, 0.3, 1), float3(1, 0.5, 0.1), heat) * rings, s.color.a);
    }`,
  );
  pack(
    "swirl",
    `emitters: [Emitter(emission: [Continuous(rate: 120)], lifetime: 3, kernels: [Kernel(file: "swirl.hlsl")],
      look: Look(size: 0.6, blend: Alpha, material: Kernel(file: "rings.hlsl")))]`,
  );
  const rendered = (time) => {
    mote(`render swirl.motepack --time ${time} --raw --size 128x128 --camera 0,0,5 --target 0,0,0 --out swirl.png`);
    return image("swirl.png");
  };
  const page = await openPlayer(`src="swirl.motepack" paused ${FRONT}`);
  await page.evaluate(() => player.seek(1.21));
  const shown = await screenshot(page);
  const differences = ({ data }) =>
    [...data].map((it, at) => Math.abs(it - shown.data[at])).filter((_, at) => at % 4 < 3);
  const mean = (values) => values.reduce((sum, it) => sum + it) / values.length;

  const same = differences(rendered(1.21));
  t.diagnostic(`in steps of 255, the mean difference is ${mean(same).toFixed(3)} and the largest ${Math.max(...same)}`);
  assert.ok(shown.data.filter((it, at) => at % 4 === 0 && it > 60).length > 2000, "much of the picture is lit");
  assert.ok(mean(same) < 0.25 && Math.max(...same) <= 4);
  assert.ok(mean(differences(rendered(1.21 + 1 / 60))) > 0.5, "the tolerance tells one step from the next");
});

test("controls set parameters and fire triggers, and a pack's names stay text", async () => {
  const name = "<img src=x onerror=alert(1)>";
  pack(
    "knobs",
    `parameters: [
      Parameter(name: "${name}", description: "\\"><b>bold</b>", drives: [Drive(emitter: "a", field: "look.color")]),
      Parameter(name: "Shift", value: Vector(), drives: [Drive(emitter: "a", field: "position", how: Add)]),
      Parameter(name: "Tint", value: Color(), drives: [Drive(emitter: "a", field: "look.color")]),
      Parameter(name: "On", value: Toggle(), drives: [Drive(emitter: "a", field: "look.size")])],
    emitters: [${square("size: 2, color: (1, 1, 0, 1)", 'name: "a"')},
      ${square("size: 2, color: (0, 0, 1, 1)", 'name: "b"').replace("Burst(", `OnTrigger(name: "<i>pop</i>", `)}]`,
  );
  const page = await openPlayer(`src="knobs.motepack" controls paused ${FRONT}`, { size: [900, 300] });
  await shows(page, [255, 255, 0]);
  assert.equal(await page.locator("img, b, i").count(), 0);
  assert.equal(await page.locator(".name").first().textContent(), name);

  await page.getByLabel(name).fill("0.5");
  await shows(page, [188, 188, 0]);
  await page.getByLabel("Tint", { exact: true }).fill("#ff0000");
  await page.getByLabel("Tint brightness").fill("2");
  await shows(page, RED);
  await page.getByLabel("Shift X").fill("-3");
  await page.getByRole("button", { name: "Restart" }).click();
  await shows(page, RED, 0.26);
  await page.getByLabel("On", { exact: true }).uncheck();
  await shows(page, BLACK, 0.26);
  await page.getByRole("button", { name: "<i>pop</i>" }).click();
  await page.getByRole("button", { name: "Play" }).click();
  await shows(page, BLUE);

  const refusal = (call) => page.evaluate(call).catch((error) => error.message);
  assert.match(await refusal(() => player.setParameter("Heat", 1)), /Heat.*Shift/s);
  assert.match(await refusal(() => player.setParameter("Shift", 1)), /Shift/);
  assert.match(await refusal(() => player.trigger("bang")), /No trigger is named "bang"/);
});

test("with no camera it frames the effect, a drag orbits it, and a short effect repeats", async () => {
  const far = square("size: 40, color: (0, 1, 0, 1)", 'name: "far", position: (300, 50, 0)');
  pack("far", `emitters: [${far.replace("1000", "0.2")}]`);
  const page = await openPlayer('src="far.motepack" raw paused');
  await shows(page, GREEN);

  await page.evaluate(async () => {
    player.paused = false;
    let latest = 0;
    for (; player.time >= latest; await new Promise(requestAnimationFrame)) latest = player.time;
  });

  pack("side", `emitters: [${square("size: 0.5, color: (1, 0, 0, 1)", "position: (1.5, 0, 0)")}]`);
  await page.evaluate(() => {
    Object.assign(player, { src: "side.motepack", paused: true });
    player.setAttribute("camera", "0 0 5");
    player.setAttribute("target", "0 0 0");
  });
  await shows(page, RED, 0.86);
  await page.mouse.move(10, 64);
  await page.mouse.down();
  await page.mouse.move(10 + Math.PI / 2 / 0.006, 64);
  await shows(page, RED);
});

test("a browser without WebGPU gets a clear message", async () => {
  for (const [prepare, text] of [
    [() => delete Navigator.prototype.gpu, /needs WebGPU, which this browser lacks/],
    [() => Object.assign(GPU.prototype, { requestAdapter: async () => null }), /offers no GPU/],
  ]) {
    const page = await openPlayer('src="any.motepack"', { prepare });
    assert.equal(await failure(page), "unsupported");
    assert.match(await message(page), text);
    assert.ok(await page.locator(".message").isVisible());
  }
});

test("a bad pack gets a clear message, and the next one plays", async () => {
  tinted("good", "(0, 1, 0, 1)");
  const good = readFileSync(path("good.motepack"));
  write("text.motepack", "<h1>Not found</h1>");
  write("short.motepack", good.subarray(0, -20));
  write("newer.motepack", Buffer.concat([good.subarray(0, 8), Buffer.from([99, 0, 0, 0]), good.subarray(12)]));
  write("lfs.motepack", "version https://git-lfs.github.com/spec/v1\n");
  // naga lets a barrier follow an early return, and a browser does not.
  write(
    "split.wgsl",
    `struct Body { position: vec3f }
    @group(0) @binding(0) var<storage, read_write> bodies: array<Body>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      if id.x > 9u { return; }
      workgroupBarrier();
      bodies[id.x].position.x += 0.1;
    }`,
  );
  pack("barrier", 'emitters: [Emitter(full_kernel: FullKernel(file: "split.wgsl"))]');
  const page = await openPlayer(FRONT);
  for (const [name, code, text] of [
    ["<b>none", "fetch", /^<b>none.motepack could not be fetched: the server answered 404/],
    ["text", "pack", /^text.motepack cannot be played: this is not a Mote pack/],
    ["short", "pack", /damaged/],
    ["newer", "pack", /is version 99, but this release reads/],
    ["lfs", "pack", /git lfs pull/],
    ["barrier", "gpu", /this browser refuses a shader.*uniform control flow/s],
  ]) {
    await page.evaluate((name) => player.setAttribute("src", `${name}.motepack`), name);
    assert.equal(await failure(page), code);
    assert.match(await message(page), text);
  }
  await page.evaluate(() => player.setAttribute("src", "good.motepack"));
  await shows(page, GREEN);

  await page.evaluate(() => player.effect.engine.device.destroy());
  await page.evaluate(() => new Promise((loaded) => player.addEventListener("load", loaded)));
  await shows(page, GREEN);
});

test("with `mote pack --watch`, a save changes the effect in the page", async (t) => {
  tinted("live", "(1, 1, 0, 1)");
  const watcher = spawn(MOTE, ["pack", "--watch", path("live.ron")], { stdio: "ignore" });
  t.after(() => watcher.kill());
  const page = await openPlayer(`src="live.motepack" watch ${FRONT}`);
  await page.evaluate(() => player.setParameter("Tint", [1, 0, 1]));
  await shows(page, RED);
  const before = await page.evaluate(() => player.time);

  const source = readFileSync(path("live.ron"), "utf8");
  write("live.ron", source.replace("(1, 1, 0, 1)", "(0, 1, 1, 1)"));
  await shows(page, BLUE);
  assert.ok((await page.evaluate(() => player.time)) > before, "it plays on, with the page's tint");

  write("live.motepack", "a file that is no pack");
  await page.getByText("this is not a Mote pack").waitFor();
  assertColor(pixel(await screenshot(page), 0.5, 0.3), BLUE);
  write("live.ron", source);
  await shows(page, RED);
  assert.ok(await page.locator(".message").isHidden());
});
