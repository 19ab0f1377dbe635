// The edges and triangles of a sheet of cloth, as the slots of their corners. Each list repeats past its end.

struct Sheet {
    width: u32,
    rows: u32,
    spacing: f32,
}

/// The first corner of the nth quad.
fn sheet_quad(sheet: Sheet, nth: u32) -> u32 {
    let columns = max(sheet.width - 1u, 1u);
    return nth / columns * sheet.width + nth % columns;
}

/// Those along the rows come first, then those across them, and then both diagonals of each quad.
fn sheet_edge(sheet: Sheet, index: u32) -> vec2u {
    let along = (sheet.width - 1u) * sheet.rows;
    let across = sheet.width * (sheet.rows - 1u);
    let nth = index % max(along + across + 2u * (sheet.width - 1u) * (sheet.rows - 1u), 1u);
    if nth < along {
        return sheet_quad(sheet, nth) + vec2u(0u, 1u);
    } else if nth < along + across {
        return nth - along + vec2u(0u, sheet.width);
    }
    let diagonal = nth - along - across;
    return sheet_quad(sheet, diagonal / 2u) + select(vec2u(0u, sheet.width + 1u), vec2u(1u, sheet.width), diagonal % 2u == 1u);
}

fn sheet_edge_length(sheet: Sheet, index: u32) -> f32 {
    let ends = sheet_edge(sheet, index);
    let columns = vec2f(ends % sheet.width);
    let rows = vec2f(ends / sheet.width);
    return length(vec2f(columns.y - columns.x, rows.y - rows.x)) * abs(sheet.spacing);
}

fn sheet_triangle(sheet: Sheet, index: u32) -> vec3u {
    let nth = index % max(2u * (sheet.width - 1u) * (sheet.rows - 1u), 1u);
    let corners = select(vec3u(0u, sheet.width, 1u), vec3u(1u, sheet.width, sheet.width + 1u), nth % 2u == 1u);
    return sheet_quad(sheet, nth / 2u) + corners;
}
