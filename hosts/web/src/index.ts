export { Effect, type Parameter, type ParameterValue } from "./effect.js";
export { Engine, type LoadOptions, type SpawnOptions } from "./engine.js";
export { MoteError, type MoteErrorCode } from "./error.js";
export { Instance, type Transform } from "./instance.js";
export type { PackSource } from "./source.js";
export type { Lighting, PointLight, Vector3, View } from "./view.js";
