/** Effects in a three.js scene, on `WebGPURenderer`. They share its depth buffer and its lights. */

import * as THREE from "three/webgpu";
import type { Effect, ParameterValue } from "./effect.js";
import type { Engine } from "./engine.js";
import { MoteError } from "./error.js";
import type { Instance, Transform, TriggerPayload } from "./instance.js";
import { gatherLights, ParticleLights } from "./three-lights.js";
import { poseOf } from "./three-skeleton.js";
import type { View } from "./view.js";

export { ParticleLights };

/** Every object that has an instance, so that a pass can hide those that are not in its scene. */
const playing = new WeakMap<Engine, Set<EffectObject>>();
const [position, rotation, scale] = [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Vector3()];

/** An effect that follows its world transform, `visible` and `layers`. It starts when it is first rendered or used. */
export class EffectObject extends THREE.Object3D {
  #instance: Instance | undefined;
  /** The world matrix of the last render. */
  #placed: THREE.Matrix4 | undefined;
  #skeletons = new Map<string, THREE.Object3D>();

  /** Without a `seed`, each object gets its own. */
  constructor(
    readonly effect: Effect,
    readonly seed?: number,
  ) {
    super();
  }

  /** For all that this class does not wrap, such as `stop`, `restart` and `finished`. */
  get instance(): Instance {
    if (!this.#instance) {
      const { engine } = this.effect;
      this.updateWorldMatrix(true, false);
      this.#instance = engine.spawn(this.effect, { ...this.#transform(), seed: this.seed });
      playing.set(engine, (playing.get(engine) ?? new Set()).add(this));
    }
    return this.#instance;
  }

  setParameter(name: string, value: ParameterValue | THREE.Vector3 | THREE.Color): void {
    this.instance.setParameter(name, typeof value === "object" && "toArray" in value ? value.toArray() : value);
  }

  /** Its bursts are born where the object stands now, unless the payload has a position. */
  trigger(name: string, payload?: TriggerPayload): void {
    this.updateWorldMatrix(true, false);
    this.follow();
    this.instance.trigger(name, payload);
  }

  /** Has an actor follow the bones and morph targets in and under `root`, by name. `null` hands it back to its clip. */
  bindActor(name: string, root: THREE.Object3D | null): void {
    // This also refuses a name that the effect lacks.
    this.instance.setPose(name, root && { nodes: [] });
    if (root) this.#skeletons.set(name, root);
    else this.#skeletons.delete(name);
  }

  /** Has the object's next move leave no streak. */
  teleport(): void {
    this.#placed = undefined;
  }

  /** Ends its particles, and takes it out of its scene. */
  override dispose(): void {
    this.#instance?.remove();
    this.#instance = this.#placed = undefined;
    playing.get(this.effect.engine)?.delete(this);
    this.removeFromParent();
    super.dispose();
  }

  override clone(recursive?: boolean): this {
    const Class = this.constructor as new (effect: Effect, seed?: number) => this;
    return new Class(this.effect, this.seed).copy(this, recursive);
  }

  /** Gives the instance the object's world transform, if that has changed, and its actors their poses. @internal */
  follow(): void {
    if (!this.#placed) this.instance.teleport(this.#transform());
    else if (!this.#placed.equals(this.matrixWorld)) this.instance.setTransform(this.#transform());
    this.#placed = (this.#placed ?? new THREE.Matrix4()).copy(this.matrixWorld);
    for (const actor of this.effect.actors) {
      const root = this.#skeletons.get(actor.name);
      if (root) this.instance.setPose(actor.name, poseOf(actor, root));
    }
  }

  /** An effect has one scale, so it takes the largest of the three. */
  #transform(): Transform {
    this.matrixWorld.decompose(position, rotation, scale);
    const largest = Math.max(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z));
    return { position: position.toArray(), rotation: [rotation.x, rotation.y, rotation.z, rotation.w], scale: largest };
  }
}

/** What three.js's WebGPU backend keeps for a texture. No public call gives it. */
interface Backend {
  device?: GPUDevice;
  get(texture: THREE.Texture): { texture: GPUTexture; msaaTexture?: GPUTexture };
}

/** Takes the place of three.js's `pass(scene, camera)`. It renders the scene, and then its effects into the same targets. */
export class MotePass extends THREE.PassNode {
  /** Whether effects thin out by their distance from this pass's camera. With several cameras, turn it off in each. */
  thins = true;

  constructor(
    readonly engine: Engine,
    scene: THREE.Object3D,
    camera: THREE.Camera,
    options?: THREE.RenderTargetOptions,
  ) {
    super(THREE.PassNode.COLOR, scene, camera, options);
  }

  override updateBefore(frame: THREE.NodeFrame): undefined {
    const { engine, scene, camera } = this;
    const backend = frame.renderer?.backend as unknown as Backend;
    if (backend.device !== engine.device) {
      throw new MoteError("usage", "Create the renderer with `new WebGPURenderer({ device: engine.device })`.");
    }
    if (frame.renderer?.logarithmicDepthBuffer) {
      throw new MoteError("usage", "Mote cannot share a logarithmic depth buffer. Use `reversedDepthBuffer`.");
    }
    super.updateBefore(frame);

    const layers = this.getLayers() ?? camera.layers;
    const shown = new Set<THREE.Object3D>();
    scene.traverseVisible((object) => {
      const matters =
        object instanceof EffectObject || object instanceof THREE.Light || object instanceof ParticleLights;
      if (matters && object.layers.test(layers)) shown.add(object);
    });
    for (const object of shown) if (object instanceof EffectObject && object.effect.engine === engine) object.follow();
    for (const object of playing.get(engine) ?? []) {
      if (!shown.has(object)) object.follow();
      object.instance.visible = shown.has(object);
    }

    const { texture, msaaTexture } = backend.get(this.renderTarget.texture);
    const view: View = {
      color: msaaTexture ?? texture,
      depth: backend.get(this.getTexture("depth")).texture,
      resolveTarget: msaaTexture && texture,
      worldToCamera: camera.matrixWorldInverse.elements,
      projection: camera.projectionMatrix.elements,
      ...gatherLights(shown),
    };
    if (this.thins) engine.thinFrom(position.setFromMatrixPosition(camera.matrixWorld).toArray());
    engine.simulate();
    engine.draw(view);
    for (const object of shown) if (object instanceof ParticleLights) object.update(engine.readLights(view), camera);
  }
}

/** The triangles of all the meshes in and under `root`, in world space, for `engine.setLevel`. */
export function levelOf(root: THREE.Object3D): Float32Array {
  const numbers: number[] = [];
  const [copy, toWorld] = [new THREE.Matrix4(), new THREE.Matrix4()];
  root.updateWorldMatrix(true, true);
  root.traverse((mesh) => {
    if (!(mesh instanceof THREE.Mesh)) return;
    const { index, attributes } = mesh.geometry as THREE.BufferGeometry;
    const corners = (index ?? attributes.position)?.count ?? 0;
    const copies = mesh instanceof THREE.InstancedMesh ? mesh.count : 1;
    for (let which = 0; which < copies; which++) {
      if (mesh instanceof THREE.InstancedMesh) mesh.getMatrixAt(which, copy);
      else copy.identity();
      toWorld.multiplyMatrices(mesh.matrixWorld, copy);
      for (let corner = 0; corner < corners - (corners % 3); corner++) {
        numbers.push(...mesh.getVertexPosition(index?.getX(corner) ?? corner, position).applyMatrix4(toWorld));
      }
    }
  });
  return new Float32Array(numbers);
}
