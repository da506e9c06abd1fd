//! The candidate shapes of an edge. Each starts inside its source and ends inside its target.

use crate::view::layout::geometry::{Point, Rectangle, Spline};

/// The distance by which a loop extends from its node.
pub const LOOP_EXTENT: f64 = 20.0;
/// The distances of an arc's control points from its chord.
const ARC_BENDS: [f64; 8] = [10.0, 20.0, 34.0, 52.0, 78.0, 115.0, 160.0, 220.0];

pub struct Candidate {
    pub spline: Spline,
    /// The preference for simple shapes, in the same unit as the cost of a crossing.
    pub cost: f64,
}

/// Returns the point on the long axis of `node` that is nearest to `towards`, within `reach` of the way to the ends.
fn find_anchor(node: Rectangle, aim_point: Point, reach: f64) -> Point {
    let half_axis = Point::new((node.size.x - node.size.y).max(0.0), (node.size.y - node.size.x).max(0.0))
        * (reach / 2.0);
    let offset = aim_point - node.centre;
    node.centre
        + Point::new(offset.x.clamp(-half_axis.x, half_axis.x), offset.y.clamp(-half_axis.y, half_axis.y))
}

/// Returns a curve that turns from `source` into the line `x = channel`, follows it, and turns into `target`.
/// Each turn is at most `turn_length` long. A higher `stiffness` leaves the nodes more nearly in the direction of flow.
pub fn create_channel_curve(
    source: Rectangle,
    target: Rectangle,
    channel: f64,
    turn_length: f64,
    stiffness: f64,
) -> Spline {
    let start = find_anchor(source, Point::new(channel, target.centre.y), 0.85);
    let end = find_anchor(target, Point::new(channel, source.centre.y), 0.85);
    let signed_turn_length = turn_length.min((end.y - start.y).abs() / 2.0).copysign(end.y - start.y);
    let create_turn = |anchor: Point, signed_turn_length: f64| {
        let control = Point::new(
            anchor.x + (channel - anchor.x) * 0.62 * (1.0 - stiffness),
            anchor.y + signed_turn_length * (0.08 + 0.5 * stiffness),
        );
        [
            anchor,
            control,
            Point::new(channel, anchor.y + signed_turn_length * 0.4),
            Point::new(channel, anchor.y + signed_turn_length),
        ]
    };
    let (first, last) = (create_turn(start, signed_turn_length), create_turn(end, -signed_turn_length));
    let mut points = first.to_vec();
    if (last[3].y - first[3].y).abs() > 0.5 {
        points.extend([1.0 / 3.0, 2.0 / 3.0, 1.0].map(|fraction| first[3].interpolate(last[3], fraction)));
    }
    points.extend(last[..3].iter().rev());
    Spline(points)
}

pub fn list_edge_candidates(source: Rectangle, target: Rectangle, channel: Option<f64>) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let chord = target.centre - source.centre;
    let (middle, normal) = (source.centre + chord * 0.5, chord.normalize().perpendicular());
    let mut add_arc = |bend: f64, shift: f64, reach: f64, cost: f64| {
        let aim_point = middle + normal * (bend + shift);
        let (start, end) = (find_anchor(source, aim_point, reach), find_anchor(target, aim_point, reach));
        let [first, second] = [0.28, 0.72].map(|fraction| start.interpolate(end, fraction) + normal * bend);
        candidates.push(Candidate { spline: Spline(vec![start, first, second, end]), cost });
    };
    add_arc(0.0, 0.0, 0.0, 0.0);
    add_arc(0.0, 0.0, 0.45, 1.0);
    add_arc(0.0, 0.0, 0.9, 2.0);
    for side in [1.0, -1.0] {
        add_arc(0.0, side * 18.0, 0.9, 7.0);
        for bend in ARC_BENDS.into_iter().filter(|&bend| bend < 0.7 * chord.length()) {
            add_arc(side * bend, 0.0, 0.9, 4.0 + 20.0 * bend / chord.length());
            add_arc(side * bend, side * 30.0, 0.9, 5.0 + 20.0 * bend / chord.length());
        }
    }
    // An S-curve, and the two curves that bend at only one end.
    let (start, end) = (find_anchor(source, middle, 0.6), find_anchor(target, middle, 0.6));
    let (flow_offset, cross_offset) =
        (Point::new(0.0, end.y - start.y) * 0.6, Point::new(end.x - start.x, 0.0) * 0.6);
    for (exit_offset, entry_offset) in
        [(flow_offset, flow_offset), (flow_offset, cross_offset), (cross_offset, flow_offset)]
    {
        candidates.push(Candidate {
            spline: Spline(vec![start, start + exit_offset, end - entry_offset, end]),
            cost: 8.0,
        });
    }
    if let Some(channel) = channel {
        let is_channel_between_nodes = (channel - source.centre.x) * (channel - target.centre.x) < -100.0;
        let detour_length = (channel - source.centre.x).abs().max((channel - target.centre.x).abs());
        let mut add_channel_curve = |offset: f64, turn_length: f64, stiffness: f64| {
            let spline = create_channel_curve(source, target, channel + offset, turn_length, stiffness);
            let cost = 8.0
                + (300.0 + 22.0 * detour_length) / turn_length.min(chord.y.abs() / 2.0)
                + (8.0 + 0.15 * detour_length) * stiffness
                + 8.0 * f64::from(is_channel_between_nodes);
            candidates.push(Candidate { spline, cost });
        };
        for turn_length in
            [32.0, 55.0, 90.0, 150.0, 240.0].into_iter().filter(|&length| length < chord.y.abs())
        {
            [(0.0, 0.0), (0.0, 0.8), (12.0, 0.0), (-12.0, 0.0)]
                .into_iter()
                .for_each(|(offset, stiffness)| add_channel_curve(offset, turn_length, stiffness));
        }
    }
    candidates
}

/// Returns a loop on the side of `node` that faces `outward`.
pub fn create_loop(node: Rectangle, outward: Point) -> Spline {
    let radius = node.corner_radius().min(node.size.x / 2.0).min(node.size.y / 2.0);
    let corner =
        Point::new(outward.x * (node.size.x / 2.0 - radius), outward.y * (node.size.y / 2.0 - radius));
    let (normal, tangent) = (outward.normalize(), outward.normalize().perpendicular());
    let base = node.centre + corner + normal * (radius - 4.0);
    let apex = base + normal * (LOOP_EXTENT + 4.0);
    Spline(vec![
        base - tangent * 3.0,
        base + normal * 12.0 - tangent * 12.0,
        apex - tangent * 11.0,
        apex,
        apex + tangent * 11.0,
        base + normal * 12.0 + tangent * 12.0,
        base + tangent * 3.0,
    ])
}

pub fn list_loop_candidates(node: Rectangle) -> Vec<Candidate> {
    let sides = [(1.0, 0.0, 0.0), (-1.0, 0.0, 2.0), (0.0, 1.0, 6.0), (0.0, -1.0, 6.0)];
    let corners = [(1.0, 1.0, 8.0), (1.0, -1.0, 8.0), (-1.0, 1.0, 8.0), (-1.0, -1.0, 8.0)];
    let create_candidate = |(x, y, cost)| Candidate { spline: create_loop(node, Point::new(x, y)), cost };
    sides.into_iter().chain(corners).map(create_candidate).collect()
}

/// Returns the part of `spline` between the outline of `source` and its arrowhead, and the arrowhead.
pub fn clip_spline(
    spline: &Spline,
    [source, target]: [Rectangle; 2],
    stroke_width: f64,
) -> (Spline, [Point; 3]) {
    let samples = spline.sample(0.5);
    let start = samples.iter().position(|sample| source.distance_from_outline(sample.1) >= 0.0).unwrap_or(0);
    let tip_index = samples
        .iter()
        .rposition(|sample| target.distance_from_outline(sample.1) >= 1.0)
        .unwrap_or(start)
        .max(start);
    let (tip, length) = (samples[tip_index].1, 5.5 + 1.1 * stroke_width);
    let base_index =
        samples[..tip_index].iter().rposition(|sample| (sample.1 - tip).length() >= length - 0.7);
    let (end, base) = samples[base_index.unwrap_or(start).max(start)];
    let axis = (tip - base).normalize();
    let (base_centre, side) = (tip - axis * length, axis.perpendicular() * (2.2 + 0.72 * stroke_width));
    (spline.slice(samples[start].0, end), [tip, base_centre + side, base_centre - side])
}
