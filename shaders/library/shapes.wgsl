// Points spread evenly over shapes about the origin.

/// A point on a circle in the XZ plane.
fn random_on_circle(radius: f32) -> vec3f {
    let turn = TAU * random();
    return radius * vec3f(cos(turn), 0.0, sin(turn));
}

/// A point on a disc in the XZ plane.
fn random_in_disc(radius: f32) -> vec3f {
    return random_on_circle(radius * sqrt(random()));
}

// A unit vector whose height is at least `lowest`.
fn random_on_cap(lowest: f32) -> vec3f {
    let height = random_range(1.0, lowest);
    return random_on_circle(sqrt(max(1.0 - height * height, 0.0))) + vec3f(0.0, height, 0.0);
}

/// A unit vector, every direction alike.
fn random_direction() -> vec3f {
    return random_on_cap(-1.0);
}

/// A point inside a sphere.
fn random_in_sphere(radius: f32) -> vec3f {
    return random_direction() * radius * pow(1.0 - random(), 1.0 / 3.0);
}

/// A point inside a box.
fn random_in_box(size: vec3f) -> vec3f {
    return (random3() - 0.5) * size;
}

/// A unit vector within `angle` degrees of `axis`.
fn random_in_cone(axis: vec3f, angle: f32) -> vec3f {
    let about_up = random_on_cap(cos(radians(angle)));
    let pole = safe_normalize(axis);
    // A reflection takes +Y or -Y, whichever is farther, to the axis; it is stable for every axis.
    let side = select(-1.0, 1.0, pole.y < 0.0);
    return reflect(about_up * side, normalize(pole - vec3f(0.0, side, 0.0)));
}
