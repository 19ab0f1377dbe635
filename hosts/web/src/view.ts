import * as wasm from "../wasm/mote_web.js";
import { checked, finite, MoteError } from "./error.js";

export type Vector3 = readonly [number, number, number];

/** A sun and an ambient light. Each colour is what a white surface gives back, in linear RGB. */
export interface Lighting {
  toSun: Vector3;
  sun: Vector3;
  ambient: Vector3;
}

export interface PointLight {
  position: Vector3;
  /** What a white surface gives back when it faces the light from 1 m, in linear RGB. */
  color: Vector3;
  /** The metres at which it has faded to nothing. */
  range: number;
  /** The size of the source, within which the inverse square levels off. The default is 5 cm. */
  radius?: number;
}

/** A camera, and the textures of `engine.device` that particles are drawn into. */
export interface View {
  /** Linear colour, best in `rgba16float`. It is drawn over, never cleared. It may be multisampled. */
  color: GPUTexture;
  /** The scene's depth, like `color` in size and samples. Soft edges need it to allow `TEXTURE_BINDING`. */
  depth: GPUTexture;
  /** Where a multisampled `color` is resolved to afterwards, if anything was drawn. */
  resolveTarget?: GPUTexture;
  /** Sixteen numbers, by columns. The camera looks along -Z. */
  worldToCamera: ArrayLike<number>;
  /** Sixteen numbers, by columns. Depth runs from 0 to 1, in either direction. */
  projection: ArrayLike<number>;
  lighting?: Lighting;
  /** The first 1,024 reach lit particles. */
  lights?: readonly PointLight[];
}

const NUMBERS_PER_LIGHT = 8;

/** Lends the module's form of `view` to `use`. */
export function withView<T>(device: wasm.Device, view: View, use: (view: wasm.View) => T): T {
  const { color, depth, resolveTarget, lighting, lights = [] } = view;
  const shape = (it: GPUTexture) => `${it.width}x${it.height} with ${it.sampleCount} samples`;
  if (shape(color) !== shape(depth)) {
    throw new MoteError("usage", `color is ${shape(color)}, but depth is ${shape(depth)}`);
  }
  const matrix = (name: "worldToCamera" | "projection") => new Float32Array(finite(name, view[name], 16));
  const made = checked(
    () => new wasm.View(device, color, depth, resolveTarget, matrix("worldToCamera"), matrix("projection")),
  );
  try {
    if (lighting) {
      const numbers = [...lighting.toSun, ...lighting.sun, ...lighting.ambient];
      made.set_lighting(new Float32Array(finite("lighting", numbers, 9)));
    }
    made.set_lights(
      new Float32Array(lights.flatMap((it) => [...it.position, it.range, ...it.color, it.radius ?? 0.05])),
    );
    return use(made);
  } finally {
    made.free();
  }
}

export function unpackLights(numbers: Float32Array): PointLight[] {
  return Array.from({ length: numbers.length / NUMBERS_PER_LIGHT }, (_, index) => {
    const at = (offset: number) => numbers[index * NUMBERS_PER_LIGHT + offset] ?? 0;
    return { position: [at(0), at(1), at(2)], range: at(3), color: [at(4), at(5), at(6)], radius: at(7) };
  });
}
