import type * as wasm from "../wasm/mote_web.js";
import type { Engine } from "./engine.js";
import { finite } from "./error.js";
import { packTransform, type Transform } from "./instance.js";
import type { Vector3 } from "./view.js";

/** About the origin. A plane faces +Y, and a capsule lies along Y with a `length` that leaves out its ends. */
export type ColliderShape =
  | { type: "plane" }
  | { type: "sphere"; radius: number }
  | { type: "capsule"; radius: number; length: number }
  | { type: "box"; size: Vector3 };

function sizesOf(shape: ColliderShape): number[] {
  if (shape.type === "plane") return [];
  if (shape.type === "box") return finite("A box's size", shape.size, 3);
  return finite("A radius and a length", [shape.radius, shape.type === "sphere" ? 0 : shape.length], 2);
}

/** A shape that stops and pushes the particles of every emitter with `collision`. */
export class Collider {
  #engine: Engine;
  #added: wasm.Collider | undefined;

  /** @internal */
  constructor(engine: Engine, shape: ColliderShape, transform: Transform) {
    this.#engine = engine;
    this.#added = engine.runtime.add_collider(new Float32Array(sizesOf(shape)), packTransform(transform));
  }

  /** Moves it. It sweeps all the way from its last place. */
  setTransform(transform: Transform): void {
    if (this.#added) this.#engine.runtime.move_collider(this.#added, packTransform(transform), false);
  }

  /** Moves it without touching what lies between. */
  teleport(transform: Transform): void {
    if (this.#added) this.#engine.runtime.move_collider(this.#added, packTransform(transform), true);
  }

  remove(): void {
    if (this.#added) this.#engine.runtime.remove_collider(this.#added);
    this.#added = undefined;
  }
}
