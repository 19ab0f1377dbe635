/**
 * Passes light both ways between three.js and Mote.
 *
 * A white matte surface gives back 1/π of a three.js light's intensity, and all of a Mote light's colour.
 */

import * as THREE from "three/webgpu";
import type { PointLight, Vector3, View } from "./view.js";

/** A three.js light with no `distance` is cut off where it has fallen to this. */
const FAINTEST = 1e-3;

const brightness = (color: Vector3) => Math.max(...color);
const worldPosition = (object: THREE.Object3D) => new THREE.Vector3().setFromMatrixPosition(object.matrixWorld);

function reflected({ r, g, b }: THREE.Color, intensity: number): Vector3 {
  const share = intensity / Math.PI;
  return [r * share, g * share, b * share];
}

/** The brightest directional light is the sun. Ambient and hemisphere lights are summed. */
export function gatherLights(objects: Iterable<THREE.Object3D>): Pick<View, "lighting" | "lights"> {
  const ambient = new THREE.Vector3();
  const lights: PointLight[] = [];
  let [toSun, sun]: [Vector3, Vector3] = [
    [0, 1, 0],
    [0, 0, 0],
  ];
  for (const light of objects) {
    if (!(light instanceof THREE.Light) || light.parent instanceof ParticleLights) continue;
    const color = reflected(light.color, light.intensity);
    if (light instanceof THREE.DirectionalLight && brightness(color) > brightness(sun)) {
      [toSun, sun] = [worldPosition(light).sub(worldPosition(light.target)).toArray(), color];
    } else if (light instanceof THREE.AmbientLight) {
      ambient.add(new THREE.Vector3(...color));
    } else if (light instanceof THREE.HemisphereLight) {
      const mean = light.color.clone().lerp(light.groundColor, 0.5);
      ambient.add(new THREE.Vector3(...reflected(mean, light.intensity)));
    } else if (light instanceof THREE.PointLight && brightness(color) > 0) {
      const range = light.distance || Math.sqrt(brightness(color) / FAINTEST);
      lights.push({ position: worldPosition(light).toArray(), color, range });
    }
  }
  return { lighting: { toSun, sun, ambient: ambient.toArray() }, lights };
}

/** Lights a scene with the particles' own lights: those that are brightest at the camera. Add one to the scene. */
export class ParticleLights extends THREE.Group {
  /** three.js compiles its materials for a number of lights, so the number is fixed. */
  constructor(count = 4) {
    super();
    for (let index = 0; index < count; index++) this.add(new THREE.PointLight(0xffffff, 0));
  }

  /** @internal */
  update(lights: PointLight[], camera: THREE.Camera): void {
    const [eye, place] = [worldPosition(camera), new THREE.Vector3()];
    const weight = (it: PointLight) => brightness(it.color) / (1 + place.set(...it.position).distanceToSquared(eye));
    const ranked = lights.map((light) => ({ light, weight: weight(light) })).sort((a, b) => b.weight - a.weight);
    this.children.forEach((child, index) => {
      if (!(child instanceof THREE.PointLight)) return;
      const light = ranked[index]?.light;
      child.intensity = light ? Math.PI : 0;
      if (!light) return;
      this.worldToLocal(child.position.set(...light.position));
      child.color.setRGB(...light.color);
      child.distance = light.range;
    });
  }
}
