// A project folder, a server for it, and headless Chromium on its software GPU.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { serve } from "../tools/serve.js";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const MOTE = process.env.MOTE ?? join(PACKAGE, "../../target/debug/mote");
const PATIENCE_MS = Number(process.env.PATIENCE_S ?? 180) * 1000;
const FLAGS = [
  "--enable-unsafe-webgpu",
  "--ignore-gpu-blocklist",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--disable-gpu-watchdog",
  "--disable-quic",
];
const IMPORTS = {
  "mote-web": "/mote-web/dist/index.js",
  "mote-web/player": "/mote-web/dist/player/element.js",
  "mote-web/three": "/mote-web/dist/three.js",
  "three/webgpu": "/mote-web/node_modules/three/build/three.webgpu.js",
};

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH; install it, or set CHROMIUM to a Chrome program");
  return chromium.launch({ executablePath, args: FLAGS });
}

const folder = mkdtempSync(join(tmpdir(), "mote-web-"));
let [browser, server, pages] = [undefined, undefined, []];

before(async () => {
  [browser, server] = await Promise.all([launch(), serve({ "/mote-web/": PACKAGE, "/": folder })]);
});
// A page that logged a problem fails its test, unless the test has taken the problem from `page.problems`.
afterEach(async () => {
  const closed = pages;
  pages = [];
  await Promise.all(closed.map((page) => page.close()));
  assert.deepEqual(
    closed.flatMap((page) => page.problems),
    [],
  );
});
after(async () => {
  await browser?.close();
  server?.close();
  rmSync(folder, { recursive: true });
});

export const path = (name) => join(folder, name);
export const write = (name, content) => writeFileSync(path(name), content);
export const mote = (command) => execFileSync(MOTE, command.split(" "), { cwd: folder, encoding: "utf8" });

/** Writes NAME.ron with these fields, and packs it. */
export function pack(name, fields) {
  write(`${name}.ron`, `Effect(version: 1, ${fields})`);
  mote(`pack ${name}.ron`);
}

/** An emitter of one square that stands still. */
export const square = (look, fields = "") =>
  `Emitter(emission: [Burst(count: 1)], speed: 0, lifetime: 1000, look: Look(texture: "white.png", ${look}), ${fields})`;
write("white.png", PNG.sync.write({ width: 1, height: 1, data: Buffer.alloc(4, 255) }));

/** `prepare` runs in the page before its own scripts. */
export async function visit(address, { size = [128, 128], prepare } = {}) {
  const page = await browser.newPage({ viewport: { width: size[0], height: size[1] } });
  pages.push(Object.assign(page, { problems: [] }));
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => page.problems.push(String(error)));
  page.on("console", (line) => {
    const isProblem = ["error", "warning"].includes(line.type()) && !line.text().startsWith("Failed to load resource");
    if (isProblem) page.problems.push(line.text());
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(`${server.origin}/${address}`);
  return page;
}

/** A page of `html`, in which the package and three.js can be imported by name. */
export function open(html, options) {
  const style = "<style>body { margin: 0 } mote-player, canvas { display: block; width: 100vw; height: 100vh }</style>";
  const head = `<!doctype html><meta charset="utf-8"><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;
  write("index.html", `${head}${style}<body>${html}`);
  return visit("", options);
}

/** A page with a `<mote-player id="player">`. */
export async function openPlayer(attributes, options) {
  const script = '<script type="module">import "mote-web/player";</script>';
  return open(`${script}<mote-player id="player" ${attributes}></mote-player>`, options);
}

export const screenshot = async (page) => PNG.sync.read(await page.screenshot());
export const image = (name) => PNG.sync.read(readFileSync(path(name)));

/** The colour at these fractions of the width and height. */
export function pixel({ width, height, data }, x = 0.5, y = 0.5) {
  const start = (Math.floor(y * height) * width + Math.floor(x * width)) * 4;
  return [...data.subarray(start, start + 3)];
}

export const isNear = (got, wanted, tolerance = 3) => got.every((it, at) => Math.abs(it - wanted[at]) <= tolerance);

export function assertColor(got, wanted, tolerance) {
  assert.ok(isNear(got, wanted, tolerance), `${got} is not ${wanted}`);
}

/** Waits until the page shows a colour at a place. */
export async function shows(page, wanted, x, y) {
  const deadline = Date.now() + PATIENCE_MS;
  let got;
  do got = pixel(await screenshot(page), x, y);
  while (!isNear(got, wanted) && Date.now() < deadline && page.problems.length === 0);
  assertColor(got, wanted);
}
