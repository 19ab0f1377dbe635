import * as THREE from "three/webgpu";
import type { Actor } from "./effect.js";
import type { Pose } from "./instance.js";

/** The pose that the objects in and under `root` give an actor, as of their last world matrices. */
export function poseOf(actor: Actor, root: THREE.Object3D): Pose {
  const [nodes, weights] = [new Map<string, THREE.Object3D>(), new Map<string, number | undefined>()];
  root.traverse((object) => {
    // The glTF loader drops the dot from a name such as "hand.R", and keeps the file's own here.
    const name: string = object.userData.name ?? object.name;
    if (!nodes.has(name)) nodes.set(name, object);
    if (!(object instanceof THREE.Mesh)) return;
    for (const [target, index] of Object.entries(object.morphTargetDictionary ?? {})) {
      weights.set(target, object.morphTargetInfluences?.[index]);
    }
  });
  return {
    nodes: actor.nodes.map((name) => nodes.get(name)?.matrixWorld.elements),
    weights: actor.morphTargets.map((name) => weights.get(name)),
  };
}
