"""Times Blender's Mantaflow on a fire like that of `mote bench fluid`. README.md has the method."""

import argparse
import json
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass

import bpy

STEPS_PER_SECOND = 60
# Blender writes its cache after every frame. Many steps in a frame make that a small share of the time.
STEPS_PER_FRAME = 10
BOX_SIDE = 4.0


@dataclass
class Options:
    resolution: int = 128
    warm_up: int = 240
    steps: int = 60


def parse_options() -> Options:
    parser = argparse.ArgumentParser(prog="blender -b -P fire.py --", description=__doc__)
    parser.add_argument("--resolution", type=int, help="the cells along each side of the grid")
    parser.add_argument("--warm-up", type=int, help="the steps taken before any is timed")
    parser.add_argument("--steps", type=int, help="the steps that are timed")
    own_arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    options = parser.parse_args(own_arguments, Options())
    if options.resolution < 16:
        parser.error("--resolution must be at least 16")
    # The first frame only sets the solver up, so it must be part of the warm-up.
    if any(count <= 0 or count % STEPS_PER_FRAME for count in (options.warm_up, options.steps)):
        parser.error(f"--warm-up and --steps must be positive multiples of {STEPS_PER_FRAME}")
    return options


def add_fluid_modifier(fluid_type: str) -> bpy.types.FluidModifier:
    """Gives the newest object a part in the simulation."""
    modifier = bpy.context.object.modifiers.new("Fluid", "FLUID")
    modifier.fluid_type = fluid_type
    return modifier


def build_scene(resolution: int, last_frame: int, cache: str) -> bpy.types.Object:
    """Builds Mote's scene with Z up, and returns the domain."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = STEPS_PER_SECOND // STEPS_PER_FRAME
    bpy.context.scene.frame_end = last_frame

    bpy.ops.mesh.primitive_cylinder_add(radius=0.8, depth=0.3, location=(0, 0, 0.2))
    fuel = add_fluid_modifier("FLOW").flow_settings
    fuel.flow_type, fuel.flow_behavior = "FIRE", "INFLOW"
    fuel.volume_density, fuel.surface_distance = 1, 0

    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.45, location=(0.3, 0, 2))
    add_fluid_modifier("EFFECTOR")

    bpy.ops.mesh.primitive_cube_add(size=BOX_SIDE, location=(0, 0, BOX_SIDE / 2))
    gas = add_fluid_modifier("DOMAIN").domain_settings
    gas.domain_type, gas.resolution_max = "GAS", resolution
    gas.use_collision_border_bottom = True
    gas.use_adaptive_timesteps = True
    gas.timesteps_min = gas.timesteps_max = STEPS_PER_FRAME
    gas.cache_type, gas.cache_directory, gas.cache_frame_end = "REPLAY", cache, last_frame
    gas.cache_data_format, gas.openvdb_cache_compress_type = "OPENVDB", "NONE"
    return bpy.context.object


def time_frame(frame: int) -> float:
    """Simulates a frame, and returns the milliseconds that each of its steps took."""
    start = time.perf_counter()
    bpy.context.scene.frame_set(frame)
    return (time.perf_counter() - start) * 1000 / STEPS_PER_FRAME


def filled_share(grid: bpy.types.bpy_prop_array) -> float:
    values = grid[:]
    return round(sum(value > 0 for value in values) / len(values), 4)


def main() -> None:
    options = parse_options()
    last_frame = 1 + (options.warm_up + options.steps) // STEPS_PER_FRAME
    with tempfile.TemporaryDirectory() as cache:
        domain = build_scene(options.resolution, last_frame, cache)
        times = [time_frame(frame) for frame in range(1, last_frame + 1)]
        simulated = domain.evaluated_get(bpy.context.evaluated_depsgraph_get())
        gas = simulated.modifiers["Fluid"].domain_settings
        figures = {
            "blender": bpy.app.version_string,
            "threads": bpy.context.scene.render.threads,
            "cells": list(gas.domain_resolution),
            "steps": options.steps,
            "step_ms_median": round(statistics.median(times[-options.steps // STEPS_PER_FRAME :]), 1),
            "share_with_gas": filled_share(gas.density_grid),
            "share_with_flame": filled_share(gas.flame_grid),
        }
    if figures["share_with_flame"] == 0:
        raise RuntimeError("nothing burned, so the time is not that of a fire")
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
