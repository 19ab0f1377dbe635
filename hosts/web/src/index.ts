export { Collider, type ColliderShape } from "./collider.js";
export { type Actor, Effect, type Parameter, type ParameterValue } from "./effect.js";
export { Engine, type LoadOptions, type SpawnOptions } from "./engine.js";
export { MoteError, type MoteErrorCode } from "./error.js";
export { Instance, type Pose, type Transform, type TriggerPayload } from "./instance.js";
export type { PackSource } from "./source.js";
export type { Lighting, PointLight, Vector3, View } from "./view.js";
