//! Chooses the curve and the label position of each edge. Starting from the reserved positions, each edge in turn
//! is removed and replaced by its candidate with the lowest cost.

use crate::view::layout::curves::{
    Candidate, clip_spline, create_channel_curve, create_loop, list_edge_candidates, list_loop_candidates,
};
use crate::view::layout::geometry::{Point, Rectangle, Spline};
use crate::view::layout::graph::{EdgeGeometry, Layout, LayoutEdge, TextAnchor};
use crate::view::layout::occupancy::Raster;
use crate::view::layout::plan::Placement;

const PASS_COUNT: usize = 3;
/// Labels are tried on this many of an edge's best curves.
const MAX_LABELLED_CANDIDATES: usize = 5;
const MAX_LABEL_POSITIONS: usize = 14;
/// The label of a long edge is preferred this near to its arrowhead, so that a reader can see where it leads.
const MAX_SAMPLES_TO_TIP: usize = 20;
/// Costs per sample of a curve. A right-angled crossing of two edges costs about 60.
const LENGTH_COST: f64 = 0.35;
const LINE_COST: f64 = 0.95;
const NODE_COST: i32 = 120;
const LABEL_COST: i32 = 28;
const OUT_OF_BOUNDS_COST: f64 = 90.0;
/// The cost of a label that overlaps a node or another label, which exceeds that of any curve.
const OVERLAP_COST: f64 = 1e6;

/// The space for edges and labels around a pinned node.
const PIN_MARGIN: f64 = 70.0;

/// An edge with a label of the given size on screen.
#[derive(Clone, Copy)]
pub struct RoutedEdge {
    pub edge: LayoutEdge,
    pub label_size: Point,
    pub stroke_width: f64,
}

#[derive(Clone, Default)]
struct Route {
    spline: Spline,
    /// The samples between the outlines of the endpoints.
    points: Vec<Point>,
    shape_cost: f64,
    label: Option<Rectangle>,
}

struct Router<'a> {
    placement: Placement,
    edges: &'a [RoutedEdge],
    routes: Vec<Route>,
    lines: Raster,
    obstacles: Raster,
}

/// Routes `edges`, after moving the nodes in `pins` to the given screen positions. The edges that `placement` has
/// no space for come last, and do not affect the others.
pub fn route_edges(mut placement: Placement, edges: &[RoutedEdge], pins: &[(usize, Point)]) -> Layout {
    let (direction, planned_count) = (placement.direction, placement.labels.len());
    for &(node, position) in pins {
        placement.nodes[node].centre = direction.to_frame(position);
        if placement.nodes[node].size.x > 0.0 {
            placement.bounds = placement.bounds.union(placement.nodes[node].inflate(PIN_MARGIN));
        }
    }
    let [lines, mut obstacles] = [(); 2].map(|()| Raster::new(placement.bounds.inflate(16.0)));
    for node in placement.nodes.iter().filter(|node| node.size.x > 0.0) {
        obstacles.add(node.inflate(1.0), NODE_COST);
        obstacles.add(node.inflate(6.0), 3);
    }
    let mut router =
        Router { placement, edges, routes: vec![Route::default(); edges.len()], lines, obstacles };
    let is_pinned = |node| pins.iter().any(|pin| pin.0 == node);
    for (index, RoutedEdge { edge, .. }) in edges[..planned_count].iter().enumerate() {
        if !is_pinned(edge.source) && !is_pinned(edge.target) {
            router.use_reserved_route(index);
        }
    }
    for index in (0..PASS_COUNT).flat_map(|_| 0..planned_count).chain(planned_count..edges.len()) {
        router.improve_route(index);
    }
    let to_screen = |bounds: Rectangle| Rectangle {
        centre: direction.to_screen(bounds.centre),
        size: direction.convert_size(bounds.size),
    };
    let mut bounds = router.placement.nodes.iter().copied().reduce(Rectangle::union).unwrap_or_default();
    for route in &router.routes[..planned_count] {
        let parts = route.points.iter().map(|&point| Rectangle::from_point(point)).chain(route.label);
        bounds = parts.fold(bounds, Rectangle::union);
    }
    let create_geometry = |index: usize| {
        let (spline, arrowhead) =
            clip_spline(&router.routes[index].spline, router.get_endpoints(index), edges[index].stroke_width);
        let label = to_screen(router.routes[index].label.unwrap_or(Rectangle::from_point(arrowhead[0])));
        EdgeGeometry {
            label_anchor: choose_anchor(
                label,
                router.routes[index].points.iter().map(|&point| direction.to_screen(point)),
            ),
            spline: Spline(spline.0.into_iter().map(|point| direction.to_screen(point)).collect()),
            arrowhead: arrowhead.map(|point| direction.to_screen(point)),
            label,
        }
    };
    Layout {
        nodes: router.placement.nodes.iter().copied().map(to_screen).collect(),
        edges: (0..edges.len()).map(create_geometry).collect(),
        bounds: to_screen(bounds),
    }
}

/// Aligns the text of `label` with the side that faces the nearest of `points`.
fn choose_anchor(label: Rectangle, points: impl Iterator<Item = Point>) -> TextAnchor {
    let nearest_point =
        points.min_by(|&a, &b| label.distance_from_outline(a).total_cmp(&label.distance_from_outline(b)));
    match nearest_point.map_or(0.0, |point| (point.x - label.centre.x) / label.size.x.max(1.0)) {
        ..-0.4 => TextAnchor::Start,
        0.4.. => TextAnchor::End,
        _ => TextAnchor::Middle,
    }
}

impl Router<'_> {
    fn get_endpoints(&self, index: usize) -> [Rectangle; 2] {
        let edge = self.edges[index].edge;
        [edge.source, edge.target].map(|node| self.placement.nodes[node])
    }

    fn use_reserved_route(&mut self, index: usize) {
        let ([source, target], label) = (self.get_endpoints(index), self.placement.labels[index]);
        let spline = match self.edges[index].edge.is_loop() {
            true => create_loop(source, Point::new((label.centre.x - source.centre.x).signum(), 0.0)),
            false => create_channel_curve(source, target, self.placement.channels[index], 40.0, 0.3),
        };
        let route = self.create_route(index, Candidate { spline, cost: 120.0 });
        self.routes[index] = Route { label: (label.size.x > 0.0).then_some(label), ..route };
        self.stamp_route(index, 1);
    }

    fn create_route(&self, index: usize, Candidate { spline, cost }: Candidate) -> Route {
        let [source, target] = self.get_endpoints(index);
        let samples = spline.sample(self.lines.cell_size).into_iter().map(|sample| sample.1);
        let mut points: Vec<Point> =
            samples.skip_while(|&point| source.distance_from_outline(point) < 0.0).collect();
        while points.pop_if(|point| target.distance_from_outline(*point) < 0.0).is_some() {}
        Route { spline, points, shape_cost: cost, label: None }
    }

    /// Adds a route to the rasters if `sign` is 1, and removes it if `sign` is -1.
    fn stamp_route(&mut self, index: usize, sign: i32) {
        let route = &self.routes[index];
        let amount = sign * (2.0 + 2.0 * self.edges[index].edge.weight).round() as i32;
        for (distance_from_tip, &point) in route.points.iter().rev().enumerate() {
            let cell = Rectangle::from_point(point);
            self.lines.add(
                cell.inflate(self.lines.cell_size),
                if distance_from_tip < 3 { 2 * amount } else { amount },
            );
            self.lines.add(cell, 3 * amount);
        }
        if let Some(label) = route.label {
            self.obstacles.add(label, sign * LABEL_COST);
        }
    }

    fn compute_curve_cost(&self, index: usize, route: &Route) -> f64 {
        let ([source, target], weight) = (self.get_endpoints(index), self.edges[index].edge.weight);
        let mut cost = route.shape_cost * (0.6 + 1.4 * weight);
        for (point_index, &point) in route.points.iter().enumerate() {
            let mut obstacle_cost = self.obstacles.get(point);
            let is_near = |node: Rectangle, distance| distance < 8 && node.inflate(6.0).contains(point);
            if obstacle_cost >= NODE_COST
                && (is_near(source, point_index) || is_near(target, route.points.len() - 1 - point_index))
            {
                obstacle_cost -= NODE_COST;
            }
            cost += LENGTH_COST + LINE_COST * f64::from(self.lines.get(point)) + f64::from(obstacle_cost);
            if !self.placement.bounds.contains(point) {
                cost += OUT_OF_BOUNDS_COST;
            }
        }
        cost
    }

    /// Returns the cost of `label` on the curve through `points`, or any value above `max_cost` if it exceeds that.
    fn compute_label_cost(&self, index: usize, points: &[Point], label: Rectangle, max_cost: f64) -> f64 {
        let excess_size = label.union(self.placement.bounds).size - self.placement.bounds.size;
        let mut cost = OUT_OF_BOUNDS_COST * (excess_size.x + excess_size.y)
            + 0.8 * f64::from(self.lines.sum(label.inflate(-1.0)));
        if cost > max_cost {
            return cost;
        }
        // A label that is close to another edge or label could be read as a part of it.
        cost += 0.06 * f64::from(self.lines.sum(label.inflate(7.0)));
        let other_labels = self
            .routes
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index)
            .filter_map(|(_, route)| route.label);
        let surroundings = label.inflate(5.0);
        for other in self
            .placement
            .nodes
            .iter()
            .copied()
            .chain(other_labels)
            .filter(|other| other.overlaps(surroundings))
        {
            cost += if other.overlaps(label) { OVERLAP_COST } else { 13.0 };
        }
        let is_beside_label = |node: &&Rectangle| {
            node.overlaps(Rectangle { size: label.size + Point::new(56.0, 0.0), ..label })
        };
        cost += 14.0
            * self.placement.nodes.iter().filter(is_beside_label).count() as f64
            * f64::from(!self.edges[index].edge.is_loop());
        let own_region = label.inflate(self.edges[index].stroke_width / 2.0);
        let is_at_arrowhead =
            points.iter().rev().take(3).any(|&point| own_region.inflate(4.0).contains(point));
        cost + 8.0 * f64::from(is_at_arrowhead)
            + 25.0 * points.iter().filter(|&&point| own_region.contains(point)).count() as f64
    }

    /// Returns the best position beside the curve through `points` whose cost is below `max_cost`.
    fn place_label(&self, index: usize, points: &[Point], mut max_cost: f64) -> Option<(Rectangle, f64)> {
        let RoutedEdge { edge, label_size, stroke_width } = self.edges[index];
        let size = self.placement.direction.convert_size(label_size);
        let preferred_index = (points.len() / 2).max(points.len().saturating_sub(MAX_SAMPLES_TO_TIP));
        let step = points.len() / MAX_LABEL_POSITIONS + 1;
        let mut best_label = None;
        for point_index in (preferred_index % step..points.len()).step_by(step) {
            let tangent =
                points[(point_index + 1).min(points.len() - 1)] - points[point_index.saturating_sub(1)];
            let normal = tangent.normalize().perpendicular();
            let clearance = normal * (stroke_width * 0.7 + 3.0);
            // A label beside a slanted curve touches it with a corner, and otherwise with the middle of a side.
            let saturate_component = |component: f64| (component * 3.0).clamp(-1.0, 1.0) / 2.0;
            let offset =
                Point::new(saturate_component(normal.x) * size.x, saturate_component(normal.y) * size.y)
                    + clearance;
            let displacement = point_index.abs_diff(preferred_index) as f64 / points.len() as f64;
            for side in [1.0, -1.0] {
                let label = Rectangle { centre: points[point_index] + offset * side, size };
                let position_cost = displacement * if edge.is_loop() { 50.0 } else { 18.0 }
                    + f64::from(offset.x * side < 0.0);
                let cost =
                    position_cost + self.compute_label_cost(index, points, label, max_cost - position_cost);
                if cost < max_cost {
                    (best_label, max_cost) = (Some((label, cost)), cost);
                }
            }
        }
        best_label
    }

    fn improve_route(&mut self, index: usize) {
        self.stamp_route(index, -1);
        let ([source, target], current_route) = (self.get_endpoints(index), &self.routes[index]);
        let mut best_cost = f64::INFINITY;
        if !current_route.points.is_empty() {
            let label_cost = current_route.label.map_or(0.0, |label| {
                10.0 + self.compute_label_cost(index, &current_route.points, label, f64::INFINITY)
            });
            best_cost = self.compute_curve_cost(index, current_route) + label_cost;
        }
        let mut candidates = match self.edges[index].edge.is_loop() {
            true => list_loop_candidates(source),
            false => list_edge_candidates(source, target, self.placement.channels.get(index).copied()),
        };
        // The arrow into an initial state starts at a node without a size, and stays straight.
        candidates.truncate(if source.size.x == 0.0 { 1 } else { usize::MAX });
        let mut routes: Vec<(f64, Route)> = Vec::new();
        for candidate in candidates {
            let mut route = self.create_route(index, candidate);
            if route.points.is_empty() {
                route.points.push(route.spline.evaluate(0.5));
            }
            routes.push((self.compute_curve_cost(index, &route), route));
        }
        routes.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (rank, (curve_cost, mut route)) in routes.into_iter().enumerate() {
            if curve_cost >= best_cost || (rank >= MAX_LABELLED_CANDIDATES && best_cost < curve_cost + 60.0) {
                break;
            }
            let mut cost = curve_cost;
            if self.edges[index].label_size.x > 0.0 {
                let Some((label, label_cost)) =
                    self.place_label(index, &route.points, best_cost - curve_cost)
                else {
                    continue;
                };
                (route.label, cost) = (Some(label), curve_cost + label_cost);
            }
            (self.routes[index], best_cost) = (route, cost);
        }
        self.stamp_route(index, 1);
    }
}
