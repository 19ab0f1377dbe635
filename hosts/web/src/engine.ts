import * as wasm from "../wasm/mote_web.js";
import { Collider, type ColliderShape } from "./collider.js";
import { gpuErrorOf, sharedDevice } from "./device.js";
import { Effect } from "./effect.js";
import { asMoteError, checked, MoteError } from "./error.js";
import { Instance, packTransform, type Transform } from "./instance.js";
import { isAddress, nameOf, type PackSource, readPack } from "./source.js";
import { type PointLight, unpackLights, type Vector3, type View, withView } from "./view.js";

export interface LoadOptions {
  /** Reloads the effect whenever the pack at its address changes, as `mote pack --watch` makes it. */
  watch?: boolean;
}

export interface SpawnOptions extends Transform {
  /** Decides its random choices. The default is the number of instances spawned before it, and 0 is what the editor shows. */
  seed?: number;
}

/**
 * Simulates and draws any number of effects. Each frame, call `advance`, `simulate`, and `draw` for each view.
 *
 * Those calls submit their own work, and never wait for the GPU.
 */
export class Engine {
  /** The textures that it draws into must be this device's. All of a page's engines share it. */
  readonly device: GPUDevice;
  /** @internal */
  readonly effects = new Set<Effect>();
  #runtime: wasm.Engine | undefined;
  #sharedDevice: wasm.Device;
  #spawned = 0;
  #warnings = new Set<string>();

  /** Rejects with the code `unsupported` where there is no WebGPU. */
  static async create(): Promise<Engine> {
    const device = await sharedDevice();
    return new Engine(device);
  }

  private constructor(device: wasm.Device) {
    this.#sharedDevice = device;
    this.device = device.handle();
    this.#runtime = new wasm.Engine(device);
  }

  /** @internal */
  get runtime(): wasm.Engine {
    if (!this.#runtime) throw new MoteError("usage", "The engine has been disposed.");
    return this.#runtime;
  }

  /** Resolves once the pack's shaders have compiled. It can then be spawned any number of times. */
  async load(source: PackSource, { watch = false }: LoadOptions = {}): Promise<Effect> {
    if (watch && !isAddress(source)) throw new MoteError("usage", "Only a pack with an address can be watched.");
    const bytes = await readPack(source, watch ? { cache: "no-store" } : undefined);
    const effect = new Effect(this, await this.compile(bytes, nameOf(source)));
    this.effects.add(effect);
    if (watch && isAddress(source)) effect.watch(source, bytes);
    return effect;
  }

  /** @internal */
  async compile(bytes: Uint8Array, name: string): Promise<wasm.Effect> {
    let loaded!: wasm.Effect;
    const refusal = await gpuErrorOf(this.device, () => {
      try {
        loaded = this.runtime.load(bytes);
      } catch (cause) {
        throw asMoteError(cause, "pack", `${name} cannot be played: `);
      }
    });
    if (!refusal && this.#runtime) return loaded;
    loaded.free();
    if (!refusal) throw new MoteError("usage", "The engine has been disposed.");
    throw new MoteError("gpu", `${name} cannot be played, because this browser refuses a shader: ${refusal.message}`);
  }

  /** Starts an instance. A scene's level, if it has one, replaces the engine's. */
  spawn(effect: Effect, options: SpawnOptions = {}): Instance {
    if (effect.engine !== this) throw new MoteError("usage", "The effect was loaded by another engine.");
    this.runtime.spawn(this.#spawned, effect.loaded, packTransform(options), options.seed ?? this.#spawned);
    return new Instance(effect, this.#spawned++);
  }

  /** Moves every instance's clock on, by at most 10 s. */
  advance(seconds: number): void {
    this.runtime.advance(seconds);
  }

  /**
   * Takes the steps that bring the instances up to their clocks, at most 16 in a call.
   * Returns whether they are all there, which after a stall or a prewarm takes several calls.
   */
  simulate(): boolean {
    const hasArrived = this.runtime.simulate();
    this.warnOfShortages();
    return hasArrived;
  }

  /** Draws every visible instance. Submit the scene's opaque pass first. */
  draw(view: View): void {
    withView(this.#sharedDevice, view, (it) => this.runtime.draw(it));
    this.warnOfShortages();
  }

  /** The particles' own lights, a frame or two late, for your renderer. Call it once a frame. */
  readLights(view: View): PointLight[] {
    return unpackLights(withView(this.#sharedDevice, view, (it) => this.runtime.read_lights(it)));
  }

  /** Gives the triangles that particles collide with, nine numbers each, in place of their effects' stand-ins. */
  setLevel(triangles: ArrayLike<number> | null): void {
    const numbers = Float32Array.from(triangles ?? []);
    if (numbers.length % 9 !== 0) {
      throw new MoteError("usage", `A level has nine numbers for each triangle, but this has ${numbers.length}.`);
    }
    checked(() => this.runtime.set_level(numbers));
  }

  /** Unlike a level, a collider can move, and it leaves stand-ins in place. */
  addCollider(shape: ColliderShape, transform: Transform = {}): Collider {
    return new Collider(this, shape, transform);
  }

  /** Caps the memory of all particles. */
  setBudget(bytes: number): void {
    this.runtime.set_budget(bytes);
  }

  /** Thins instances out by their distance from the camera, as their effects say. */
  thinFrom(eye: Vector3): void {
    this.runtime.thin_from(...eye);
  }

  /** Frees it, with all its effects. */
  dispose(): void {
    for (const effect of this.effects) effect.dispose();
    this.#runtime?.free();
    this.#runtime = undefined;
  }

  /** Tells the console, once each, of the GPU's limits that have been met. @internal */
  warnOfShortages(): void {
    for (let text = this.runtime.take_shortage(); text; text = this.runtime.take_shortage()) {
      if (!this.#warnings.has(text)) console.warn(`Mote: ${text}`);
      this.#warnings.add(text);
    }
  }
}
