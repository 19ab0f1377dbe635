import assert from "node:assert/strict";
import { test } from "node:test";
import { assertColor, mote, open, pack, pixel, screenshot, square, write } from "./rig.js";

const [BLACK, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];

/** A blue cube of 1 m at the origin, in a view that is 4.14 m across there. The page's globals are the scene's parts. */
async function openScene(name, options = {}) {
  const page = await open("");
  await page.evaluate(
    async ([name, options]) => {
      const [THREE, { Engine }, adapter] = await Promise.all(
        ["three/webgpu", "mote-web", "mote-web/three"].map((it) => import(it)),
      );
      const engine = await Engine.create();
      const renderer = await new THREE.WebGPURenderer({ device: engine.device, ...options }).init();
      renderer.setSize(128, 128);
      document.body.append(renderer.domElement);
      const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 100).translateZ(5);
      const cube = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial({ color: 0x0000ff }));
      const object = new adapter.EffectObject(await engine.load(`${name}.motepack`));
      const scene = new THREE.Scene().add(cube, object);
      scene.background = new THREE.Color(0);
      const pipeline = new THREE.RenderPipeline(renderer, new adapter.MotePass(engine, scene, camera));
      const render = async (frames, seconds = 1 / 60) => {
        for (let frame = 0; frame < frames; frame++) {
          await new Promise(requestAnimationFrame);
          engine.advance(seconds);
          pipeline.render();
          await engine.device.queue.onSubmittedWorkDone();
        }
      };
      Object.assign(globalThis, adapter, { THREE, engine, scene, cube, object, render });
    },
    [name, options],
  );
  return page;
}

async function after(page, change, frames = 1) {
  await page.evaluate(change);
  await page.evaluate((frames) => render(frames), frames);
  return screenshot(page);
}

for (const options of [{}, { antialias: true }, { antialias: true, reversedDepthBuffer: true }]) {
  test(`a cube hides the particles behind it, and not those in front, with ${JSON.stringify(options)}`, async () => {
    const behind = square("size: 3, color: (1, 0, 0, 1), blend: Alpha", 'name: "behind", position: (0, 0, -2)');
    const before = square("size: 0.2, color: (0, 1, 0, 1), blend: Alpha", 'name: "before", position: (0, 0, 2)');
    pack("cards", `emitters: [${behind}, ${before}]`);
    const page = await openScene("cards", options);
    const picture = await after(page, () => cube.rotateZ(0.2).id);
    assertColor(pixel(picture), GREEN);
    assertColor(pixel(picture, 0.58), BLUE);
    assertColor(pixel(picture, 0.72), RED);
    assertColor(pixel(picture, 0.95), BLACK);
    const isMixed = (red, at) => at % 4 === 0 && red > 100 && picture.data[at + 2] > 100;
    const mixed = picture.data.filter(isMixed).length;
    assert.ok(options.antialias ? mixed > 50 : mixed === 0, `${mixed} pixels are on the cube's edge`);

    assertColor(pixel(await after(page, () => cube.translateZ(-5).id), 0.55), RED);
  });
}

test("an effect follows its parent, its visibility and its layers", async () => {
  pack("local", `emitters: [${square("size: 0.5, color: (1, 0, 0, 1)", "space: Local, position: (0, 0.75, 0)")}]`);
  const page = await openScene("local");
  const moved = await after(page, () => {
    const parent = new THREE.Group().add(object).rotateZ(-Math.PI / 2);
    parent.scale.setScalar(2);
    scene.add(parent);
  });
  assertColor(pixel(moved, 0.95), RED);
  for (const [change, color] of [
    [() => object.layers.set(3), BLACK],
    [() => object.layers.set(0), RED],
    [() => Object.assign(object.parent, { visible: false }).id, BLACK],
    [() => Object.assign(object.parent, { visible: true }).id, RED],
    [() => object.removeFromParent().id, BLACK],
    [() => scene.add(object.translateX(1.8).translateY(-0.75)).id, RED],
    [() => object.dispose(), BLACK],
  ]) {
    assertColor(pixel(await after(page, change), 0.95), color);
  }
});

test("the scene's lights reach lit particles, and the particles' lights reach the scene", async () => {
  const lit = square("size: 0.5, blend: Alpha, light: Light()", 'name: "lit", position: (1.5, 0, 0)');
  const lamp = square("form: Hidden, color: (0, 1, 0, 1), point_light: PointLight(intensity: 0.5, range: 20)");
  const trigger = lamp
    .replace("Burst(", 'OnTrigger(name: "on", ')
    .replace(/\)$/, 'name: "lamp", position: (0, 0, 1.5))');
  pack("lights", `emitters: [${lit}, ${trigger}]`);
  const page = await openScene("lights");
  const ambient = await after(page, () => {
    cube.material = new THREE.MeshLambertMaterial();
    scene.add(new THREE.AmbientLight(0xff0000, Math.PI / 2), new ParticleLights(1));
  });
  // Half of white is 188 in sRGB.
  assertColor(pixel(ambient), [188, 0, 0]);
  assertColor(pixel(ambient, 0.86), [188, 0, 0]);
  assertColor(pixel(await after(page, () => object.trigger("on"), 6)), [188, 188, 0]);
});

test("particles collide with a level that is made of the scene's meshes, and with a collider", async () => {
  const falls = "position: (0, 1, 0), forces: [Gravity()], collision: Collision(kill: true)";
  pack("drop", `emitters: [${square("size: 0.2", falls)}]`);
  const page = await openScene("drop");
  const alive = () =>
    page.evaluate(async () => {
      await render(5, 0.2);
      await render(3, 0);
      return object.instance.alive;
    });
  assert.equal(await alive(), 1);
  await page.evaluate(() => {
    object.instance.restart();
    engine.setLevel(levelOf(scene));
  });
  assert.equal(await alive(), 0);
  await page.evaluate(() => {
    object.instance.restart();
    engine.setLevel(null);
    engine.addCollider({ type: "sphere", radius: 0.5 }, { position: [5, 0, 0] }).teleport({});
  });
  assert.equal(await alive(), 0);
});

test("a scene's keyframes play within its object's transform", async () => {
  pack("dot", `emitters: [${square("size: 0.3, color: (1, 0, 0, 1)", "space: Local")}]`);
  const track =
    "Track(keys: [Keyframe(value: (-1.5, 0, 0), interpolation: Linear), Keyframe(time: 0.2, value: (1.5, 0, 0))])";
  write("keyed.ron", `Scene(version: 1, instances: [Instance(effect: "dot.ron", keyframes: {"position": ${track}})])`);
  mote("pack keyed.ron");
  const page = await openScene("keyed");
  assertColor(pixel(await after(page, () => object.translateY(1.5).id), 0.14, 0.14), RED);
  assertColor(pixel(await after(page, () => {}, 6), 0.5, 0.14), RED);
  assertColor(pixel(await after(page, () => {}, 12), 0.86, 0.14), RED);
  assertColor(pixel(await after(page, () => object.translateY(-3).id), 0.86, 0.86), RED);
});

test("an actor follows the scene's bones, and a trigger bursts at its hit", async () => {
  const torch = square(
    "size: 0.3, color: (0, 1, 0, 1)",
    'name: "torch", space: Local, attach: Attach(actor: "hero", node: "hand.R")',
  );
  const hit = square("size: 0.3").replace("Burst(", 'OnTrigger(name: "hit", take_color: true, ');
  pack("actor", `actors: [Actor(name: "hero", file: "builtin:models/knight.glb")], emitters: [${torch}, ${hit}]`);
  const page = await openScene("actor");
  const picture = await after(
    page,
    () => {
      const hand = Object.assign(new THREE.Bone(), { name: "handR", userData: { name: "hand.R" } });
      scene.add(new THREE.Group().translateX(1.5).add(hand.translateY(1.5)));
      object.translateZ(-1).bindActor("hero", scene);
      object.trigger("hit", { position: [-1.5, 0, 0], color: [1, 0, 0] });
    },
    3,
  );
  assertColor(pixel(picture, 0.86, 0.14), GREEN);
  assertColor(pixel(picture, 0.14), RED);
  await assert.rejects(
    page.evaluate(() => object.bindActor("villain", scene)),
    /villain/,
  );
});
