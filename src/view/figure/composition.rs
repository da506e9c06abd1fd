//! Labels and lays out a given set of states and links.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::automaton::pfa::State;
use crate::view::figure::key::{format_caption, list_key_entries};
use crate::view::figure::labels::{Labeller, measure_label};
use crate::view::figure::subgraph::{Link, Subgraph};
use crate::view::figure::types::{Figure, FigureEdge, FigureLabelLine, FigureState};
use crate::view::graph::weighted_graph::{compute_fraction, sort_by_weight_descending};
use crate::view::layout::geometry::Point;
use crate::view::layout::graph::{Direction, EdgeGeometry, ElementSizes, LayoutEdge, LayoutGraph};
use crate::view::layout::ordering::Ordering;
use crate::view::layout::plan::Plan;
use crate::view::layout::ranking::assign_ranks;
use crate::view::layout::routing::{RoutedEdge, route_edges};

/// At this scale, the type is 11 pixels high, with a small reserve.
pub const MIN_READABLE_SCALE: f64 = 0.93;
const MAX_SCALE: f64 = 1.4;
/// The directions to try, each with the width at which text wraps.
const FORMATS: [(Direction, f64); 3] =
    [(Direction::Right, 85.0), (Direction::Down, 190.0), (Direction::Down, 95.0)];
/// The limits to try on the number of ranks that the links outside the spanning tree add.
const EXTRA_RANK_LIMITS: [i32; 3] = [1000, 2, 0];
const MAX_START_ARROW_LENGTH: f64 = 30.0;
/// Bounds the coordinates of a pinned state, which may come from a link.
const MAX_COORDINATE: f64 = 20_000.0;

/// The best arrangement that was found for some states and links. Its edges are not routed yet.
pub struct Composition<'a> {
    labeller: &'a Labeller<'a>,
    /// The nodes of the layout are these states, followed by the tail of each initial state's arrow or by
    /// the starting point of a split start.
    states: Vec<State>,
    initial_states: Vec<State>,
    /// The edges of the layout are the arrows into the initial states, followed by these links.
    links: Vec<Link>,
    graph: LayoutGraph,
    ordering: Option<Ordering>,
    format: (Direction, f64),
    /// The largest scale at which the arrangement fits the viewport.
    pub max_scale: f64,
}

/// Returns the weight that is drawn at full width. A dominant loop would make every other edge look rare, so it
/// counts only partly.
fn find_reference_weight(links: &[Link]) -> f64 {
    links
        .iter()
        .map(|link| link.weight * if link.source == link.target { 0.35 } else { 1.0 })
        .fold(0.0, f64::max)
}

impl<'a> Composition<'a> {
    pub fn new(labeller: &'a Labeller<'a>, subgraph: &Subgraph, link_count: usize) -> Self {
        let names = labeller.names;
        let visible_states: FxHashSet<State> = subgraph.states.iter().copied().collect();
        let states: Vec<State> =
            names.flow_order.iter().copied().filter(|state| visible_states.contains(state)).collect();
        let node_by_state: FxHashMap<State, usize> = states.iter().copied().zip(0..).collect();
        let mut links = sort_by_weight_descending(subgraph.links[..link_count].to_vec(), |link| link.weight);
        let max_weight = find_reference_weight(&links);
        // This layout depends only on the structure, so that a target and its learned copy look alike.
        let is_prefix_link =
            |link: &Link| names.prefix_edges[link.target as usize] == Some(link.edge_indices[0]);
        let is_structural = names.is_textbook_style
            && labeller.graph.split_start.is_none()
            && labeller.graph.is_deterministic
            && links.iter().filter(|link| is_prefix_link(link)).count() + 1 == names.flow_order.len()
            && states.len() == names.flow_order.len();
        if is_structural {
            links.sort_by_key(|link| (node_by_state[&link.source], node_by_state[&link.target]));
            links.iter_mut().for_each(|link| link.is_tree_link = is_prefix_link(link));
        }
        let mut split_start = None;
        if let Some(link) = links
            .iter_mut()
            .find(|link| Some(link.target) == labeller.graph.split_start && link.source != link.target)
        {
            (link.is_tree_link, split_start) = (true, Some(link.target));
        }
        let initial_states = if split_start.is_some() { Vec::new() } else { subgraph.initial_states.clone() };
        let start_edges = initial_states.iter().zip(states.len()..).map(|(state, source)| LayoutEdge {
            source,
            target: node_by_state[state],
            weight: 0.5,
            is_tree_edge: true,
        });
        let link_edges = links.iter().map(|link| LayoutEdge {
            source: if split_start == Some(link.source) { states.len() } else { node_by_state[&link.source] },
            target: node_by_state[&link.target],
            weight: if is_structural { 0.5 } else { compute_fraction(link.weight, max_weight).sqrt() },
            is_tree_edge: link.is_tree_link,
        });
        let graph = LayoutGraph {
            node_count: states.len() + initial_states.len().max(1),
            edges: start_edges.chain(link_edges).collect(),
        };
        let mut composition = Composition {
            labeller,
            states,
            initial_states,
            links,
            graph,
            ordering: None,
            format: FORMATS[0],
            max_scale: 0.0,
        };
        composition.choose_arrangement();
        composition
    }

    fn choose_arrangement(&mut self) {
        let sizes = FORMATS.map(|(_, max_width)| {
            self.measure(&self.create_states(max_width), &self.create_edges(max_width))
        });
        let (mut tried_ranks, mut best_cost) = (Vec::new(), f64::INFINITY);
        for max_extra_ranks in EXTRA_RANK_LIMITS {
            let ranks = assign_ranks(&self.graph, max_extra_ranks);
            if tried_ranks.contains(&ranks) {
                continue;
            }
            let ordering = Ordering::new(&self.graph, &ranks);
            tried_ranks.push(ranks);
            for (format, sizes) in FORMATS.into_iter().zip(&sizes) {
                let scale = Plan::new(&self.graph, &ordering, sizes, format.0)
                    .compute_max_scale(self.labeller.options.viewport);
                let size_cost = 30.0 / scale.clamp(1e-3, 1.15)
                    + if scale < MIN_READABLE_SCALE { 100.0 / scale.max(1e-3) } else { 0.0 };
                if ordering.cost + size_cost < best_cost {
                    (best_cost, self.ordering, self.format, self.max_scale) =
                        (ordering.cost + size_cost, Some(ordering.clone()), format, scale);
                }
            }
        }
    }

    pub fn crossing_cost(&self) -> f64 {
        self.ordering.as_ref().map_or(0.0, |ordering| ordering.crossing_cost)
    }

    fn create_states(&self, max_width: f64) -> Vec<FigureState> {
        self.states.iter().map(|&state| self.labeller.label_state(state, max_width)).collect()
    }

    fn create_edge(&self, link: &Link, max_width: f64) -> FigureEdge {
        let Labeller { graph, options, .. } = self.labeller;
        let fraction = compute_fraction(link.weight, find_reference_weight(&self.links));
        let first_edge = &graph.edges[link.edge_indices[0]];
        let mut colours = options.colours.iter().flat_map(|colours| &colours.edges);
        let colour =
            colours.find(|colour| (colour.source, colour.target) == (first_edge.source, first_edge.target));
        let max_stroke_width = if self.labeller.names.is_textbook_style { 2.6 } else { 4.4 };
        FigureEdge {
            source: Some(link.source),
            target: link.target,
            via: link.edge_indices[1..].iter().map(|&index| graph.edges[index].source).collect(),
            is_dashed: link.is_approximate,
            lines: self.labeller.label_link(link, max_width),
            description: String::new(),
            stroke_width: 0.8 + (max_stroke_width - 0.8) * libm::pow(fraction, 0.75),
            darkness: 0.4 + 0.5 * fraction.sqrt(),
            colour: colour.map_or(0.0, |colour| colour.value.clamp(-1.0, 1.0)),
            geometry: EdgeGeometry::default(),
        }
    }

    fn create_edges(&self, max_width: f64) -> Vec<FigureEdge> {
        let create_start_edge = |&target: &State| {
            let probability = self.labeller.graph[target].initial_probability;
            let line = FigureLabelLine {
                number: self.labeller.format_probability(probability),
                ..Default::default()
            };
            FigureEdge {
                source: None,
                target,
                via: Vec::new(),
                is_dashed: probability == 0.0,
                lines: if probability > 0.0 && probability < 0.995 { vec![line] } else { Vec::new() },
                description: "The start".into(),
                stroke_width: 1.5,
                darkness: 0.9,
                colour: 0.0,
                geometry: EdgeGeometry::default(),
            }
        };
        let start_edges = self.initial_states.iter().map(create_start_edge);
        start_edges.chain(self.links.iter().map(|link| self.create_edge(link, max_width))).collect()
    }

    fn measure(&self, states: &[FigureState], edges: &[FigureEdge]) -> ElementSizes {
        let mut nodes: Vec<Point> = states.iter().map(|state| state.bounds.size).collect();
        nodes.resize(self.graph.node_count, Point::default());
        ElementSizes {
            nodes,
            labels: edges.iter().map(|edge| measure_label(&edge.lines)).collect(),
            stroke_widths: edges.iter().map(|edge| edge.stroke_width).collect(),
        }
    }

    /// Returns the links of `subgraph` that are hidden, but that the options ask for.
    fn find_overlay_links<'s>(&self, subgraph: &'s Subgraph) -> Vec<&'s Link> {
        let Labeller { graph, options, .. } = self.labeller;
        let is_requested = |link: &&Link| {
            let first_edge = &graph.edges[link.edge_indices[0]];
            options.overlay_edges.contains(&(first_edge.source, first_edge.target))
        };
        subgraph.links[self.links.len()..].iter().filter(is_requested).collect()
    }

    /// Routes the edges. `subgraph` must be the one that the composition was created with.
    pub fn render(&self, subgraph: &Subgraph, max_states: usize, coverage_steps: Vec<f64>) -> Figure {
        let (labeller, (direction, max_width)) = (self.labeller, self.format);
        let (mut states, mut edges) = (self.create_states(max_width), self.create_edges(max_width));
        let ordering = self.ordering.as_ref().expect("every arrangement has a finite cost");
        let plan = Plan::new(&self.graph, ordering, &self.measure(&states, &edges), direction);
        // Spare space is divided between larger type and wider spacing.
        let scale = if self.max_scale < 1.0 {
            self.max_scale.min(MIN_READABLE_SCALE)
        } else {
            (0.96 + 0.35 * (self.max_scale - 1.0)).min(MAX_SCALE)
        };
        let placement = plan.place(labeller.options.viewport * (1.0 / scale.max(1e-3)));

        let get_node_index = |state: State| self.states.iter().position(|&other| other == state).unwrap_or(0);
        let (mut layout_edges, overlay_links) = (self.graph.edges.clone(), self.find_overlay_links(subgraph));
        for link in &overlay_links {
            edges.push(self.create_edge(link, max_width));
            layout_edges.push(LayoutEdge {
                source: get_node_index(link.source),
                target: get_node_index(link.target),
                weight: 0.0,
                is_tree_edge: false,
            });
        }
        let mut pins = Vec::new();
        for (node, &state) in self.states.iter().enumerate() {
            let Some(position) = labeller.find_edit(state).and_then(|edit| edit.position) else { continue };
            let position = Point::new(
                position.x.clamp(-MAX_COORDINATE, MAX_COORDINATE),
                position.y.clamp(-MAX_COORDINATE, MAX_COORDINATE),
            );
            pins.push((node, position));
        }
        for (&state, tail_index) in self.initial_states.iter().zip(self.states.len()..) {
            let (node, bounds) = (get_node_index(state), placement.nodes[get_node_index(state)]);
            let centre =
                pins.iter().find(|pin| pin.0 == node).map_or(direction.to_screen(bounds.centre), |pin| pin.1);
            let length = (bounds.centre.y - placement.nodes[tail_index].centre.y)
                .min(bounds.size.y / 2.0 + MAX_START_ARROW_LENGTH);
            pins.push((tail_index, centre - direction.to_screen(Point::new(0.0, length))));
        }
        let to_routed_edge = |(edge, figure_edge): (LayoutEdge, &FigureEdge)| RoutedEdge {
            edge,
            label_size: measure_label(&figure_edge.lines),
            stroke_width: figure_edge.stroke_width,
        };
        let routed_edges: Vec<RoutedEdge> =
            layout_edges.into_iter().zip(&edges).map(to_routed_edge).collect();
        let layout = route_edges(placement, &routed_edges, &pins);
        states.iter_mut().zip(layout.nodes).for_each(|(state, bounds)| state.bounds = bounds);
        edges.iter_mut().zip(layout.edges).for_each(|(edge, geometry)| edge.geometry = geometry);
        for (edge, link) in
            edges[self.initial_states.len()..].iter_mut().zip(self.links.iter().chain(overlay_links))
        {
            edge.description = labeller.describe_link(link);
        }
        let mut figure = Figure {
            states,
            edges,
            bounds: layout.bounds,
            direction,
            max_states,
            total_state_count: labeller.graph.ranked_states.len(),
            coverage: subgraph.coverages[self.links.len()],
            coverage_steps,
            has_counts: labeller.graph.has_counts,
            caption: String::new(),
            key: Vec::new(),
        };
        figure.caption = format_caption(&figure, labeller.graph.edges.len(), self.links.len());
        figure.key = list_key_entries(&figure, labeller);
        figure
    }
}
