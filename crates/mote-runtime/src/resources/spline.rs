//! A document's spline, as a polyline.

use glam::DVec3;
use mote_effect::Spline;

/// The straight pieces between two points of a smooth spline.
const PIECES: u32 = 48;

/// For each pair of neighbouring points, the vertices from the first up to and including the second.
///
/// A smooth spline is a centripetal Catmull-Rom curve, which has no loops or cusps however unevenly its points lie.
pub fn spline_spans(spline: &Spline) -> Vec<Vec<DVec3>> {
    let points: Vec<DVec3> = spline.points.iter().map(|point| (*point).into()).collect();
    let count = points.len();
    let spans = if spline.closed && count > 2 { count } else { count.saturating_sub(1) };
    let span = |index: usize| {
        let (start, end) = (points[index], points[(index + 1) % count]);
        if !spline.smooth || start == end {
            return vec![start, end];
        }
        // An open end goes on straight, as does a point that is given twice, which makes a corner.
        let beyond = |neighbor: Option<usize>, own: DVec3, other: DVec3| {
            let neighbor = neighbor.map(|at| points[at % count]).filter(|point| *point != own);
            neighbor.unwrap_or(2.0 * own - other)
        };
        let before = beyond((spans == count || index > 0).then(|| index + count - 1), start, end);
        let after = beyond((spans == count || index + 2 < count).then_some(index + 2), end, start);
        let knot = |from: DVec3, to: DVec3| from.distance(to).sqrt().max(1e-100);
        let tangent = |a: DVec3, b: DVec3, c: DVec3| {
            let (into, out) = (knot(a, b), knot(b, c));
            ((b - a) / into - (c - a) / (into + out) + (c - b) / out) * knot(start, end)
        };
        let (out, into) = (tangent(before, start, end), tangent(start, end, after));
        let vertex = |piece: u32| {
            let t = f64::from(piece) / f64::from(PIECES);
            start.lerp(end, t * t * (3.0 - 2.0 * t))
                + (out * (1.0 - t) - into * t) * (t * (1.0 - t))
        };
        (0..=PIECES).map(vertex).collect()
    };
    (0..spans).map(span).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// The same curve by Barry and Goldman's pyramid of blends.
    fn pyramid(points: [DVec3; 4], fraction: f64) -> DVec3 {
        let mut knots = [0.0; 4];
        (1..4)
            .for_each(|at| knots[at] = knots[at - 1] + points[at].distance(points[at - 1]).sqrt());
        let t = knots[1] + (knots[2] - knots[1]) * fraction;
        let blend = |a: DVec3, b, from: usize, to: usize| {
            a.lerp(b, (t - knots[from]) / (knots[to] - knots[from]))
        };
        let first = [0, 1, 2].map(|at| blend(points[at], points[at + 1], at, at + 1));
        let second = [0, 1].map(|at| blend(first[at], first[at + 1], at, at + 2));
        blend(second[0], second[1], 1, 2)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_closed_spline_is_the_centripetal_catmull_rom_curve(
            points in prop::collection::vec(prop::array::uniform3(-9.0..9.0), 3..7),
        ) {
            let count = points.len();
            let spans = spline_spans(&Spline { points: points.clone(), closed: true, ..Spline::default() });
            prop_assert_eq!(spans.len(), count);
            for (index, span) in spans.iter().enumerate() {
                let around = [0, 1, 2, 3].map(|at| DVec3::from(points[(index + count - 1 + at) % count]));
                for (piece, vertex) in span.iter().enumerate() {
                    prop_assert!(vertex.distance(pyramid(around, piece as f64 / f64::from(PIECES))) < 1e-9);
                }
            }
        }
    }

    #[test]
    fn too_few_points_and_repeated_ones_give_finite_vertices() {
        let spans = |points: &[[f64; 3]]| {
            spline_spans(&Spline { points: points.to_vec(), closed: true, ..Spline::default() })
        };
        assert!(spans(&[]).is_empty() && spans(&[[1.0; 3]]).is_empty());
        let doubled = spans(&[[0.0; 3], [1.0; 3], [1.0; 3], [2.0, 0.0, 0.0]]);
        assert!(doubled.len() == 4 && doubled.iter().flatten().all(|vertex| vertex.is_finite()));
    }
}
