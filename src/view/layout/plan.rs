//! Reserves space for every node, edge and label, and spreads them to fill a viewport.

use crate::view::layout::alignment::{Separation, align_blocks, compute_min_width};
use crate::view::layout::curves::LOOP_EXTENT;
use crate::view::layout::geometry::{Point, Rectangle};
use crate::view::layout::graph::{Direction, ElementSizes, LayoutGraph};
use crate::view::layout::ordering::Ordering;

/// The minimum distance between ranks.
const MIN_GAP: f64 = 20.0;
/// The distance that each further edge at the adjacent ranks adds.
const GAP_PER_TURN: f64 = 3.5;
/// The space before and after a label in the direction of flow.
const LABEL_PADDING: f64 = 4.0;
const NODE_MARGIN: f64 = 6.0;
const EDGE_MARGIN: f64 = 4.0;
/// The most that unused space adds to the distance between ranks, and between neighbours in a layer.
const MAX_EXTRA_GAP: f64 = 30.0;
const EXTRA_SEPARATIONS: [f64; 6] = [36.0, 26.0, 18.0, 12.0, 6.0, 3.0];

/// The space that an ordered graph needs.
pub struct Plan<'a> {
    graph: &'a LayoutGraph,
    ordering: &'a Ordering,
    pub direction: Direction,
    /// The sizes in the top-to-bottom frame.
    sizes: ElementSizes,
    layer_heights: Vec<f64>,
    /// The number of edges that start or end in each layer.
    turn_counts: Vec<f64>,
    /// For each edge, the layer of its label, and -1 or 1 for the label's side.
    label_slots: Vec<(usize, f64)>,
}

/// Positions in the top-to-bottom frame, in which no label overlaps a node or another label.
pub struct Placement {
    pub direction: Direction,
    pub nodes: Vec<Rectangle>,
    pub labels: Vec<Rectangle>,
    /// The `x` coordinate that is reserved for each edge between its endpoints.
    pub channels: Vec<f64>,
    /// The region that edges and labels should stay in.
    pub bounds: Rectangle,
}

impl<'a> Plan<'a> {
    pub fn new(
        graph: &'a LayoutGraph,
        ordering: &'a Ordering,
        sizes: &ElementSizes,
        direction: Direction,
    ) -> Self {
        let convert_sizes =
            |sizes: &[Point]| sizes.iter().map(|&size| direction.convert_size(size)).collect();
        let sizes = ElementSizes {
            nodes: convert_sizes(&sizes.nodes),
            labels: convert_sizes(&sizes.labels),
            ..sizes.clone()
        };
        let layer_count = ordering.blocks.iter().map(|block| block.last_layer + 1).max().unwrap_or(0);
        let mut turn_counts = vec![0.0; layer_count];
        for block in &ordering.blocks[graph.node_count..] {
            // A long edge usually leaves from the side of its node, so it needs little of the gap.
            let count = if block.first_layer == block.last_layer { 1.0 } else { 0.4 };
            (block.first_layer..=block.last_layer)
                .filter(|&layer| layer == block.first_layer || layer == block.last_layer)
                .for_each(|layer| turn_counts[layer] += count);
        }
        let get_min_height = |&count: &f64| {
            if count > 0.0 { MIN_GAP + GAP_PER_TURN * (count - 1.4).clamp(0.0, 6.0) } else { 0.0 }
        };
        let layer_heights = turn_counts.iter().map(get_min_height).collect();
        let label_slots = vec![(0, 1.0); graph.edges.len()];
        let mut plan = Plan { graph, ordering, direction, sizes, layer_heights, turn_counts, label_slots };
        plan.assign_label_slots();
        plan
    }

    /// Puts each label in the layer that it enlarges least, on the side that faces away from the nodes.
    fn assign_label_slots(&mut self) {
        let Ordering { blocks, edge_blocks, sequence, .. } = self.ordering;
        let mut layer_widths = vec![0.0; self.layer_heights.len()];
        for (size, block) in self.sizes.nodes.iter().zip(blocks) {
            self.layer_heights[block.first_layer] = self.layer_heights[block.first_layer].max(size.y);
            layer_widths[block.first_layer] += size.x;
        }
        let mut edge_indices: Vec<usize> = (0..edge_blocks.len()).collect();
        edge_indices.sort_by_key(|&index| {
            blocks[edge_blocks[index]].last_layer - blocks[edge_blocks[index]].first_layer
        });
        for index in edge_indices {
            let (block, size) = (&blocks[edge_blocks[index]], self.sizes.labels[index]);
            // A label beside a node may extend into the padding of the adjacent gaps.
            let get_height = |layer: usize| size.y + LABEL_PADDING * if layer % 2 == 1 { 2.0 } else { -1.0 };
            let get_cost = |layer: usize| {
                20.0 * (get_height(layer) - self.layer_heights[layer]).max(0.0) + layer_widths[layer]
            };
            let layer = (block.first_layer..=block.last_layer)
                .min_by(|&a, &b| get_cost(a).total_cmp(&get_cost(b)))
                .unwrap_or(block.first_layer);
            self.layer_heights[layer] = self.layer_heights[layer].max(get_height(layer));
            layer_widths[layer] += size.x;

            let position = sequence.iter().position(|&other| other == edge_blocks[index]).unwrap_or(0);
            let count_neighbours = |others: &[usize]| {
                others
                    .iter()
                    .filter(|&&other| (blocks[other].first_layer..=blocks[other].last_layer).contains(&layer))
                    .count()
            };
            let is_label_left =
                count_neighbours(&sequence[..position]) < count_neighbours(&sequence[position + 1..]);
            self.label_slots[index] = (layer, if is_label_left { -1.0 } else { 1.0 });
        }
    }

    /// Returns the distance from the coordinate of an edge's block to its label.
    fn get_label_offset(&self, index: usize) -> f64 {
        let edge = &self.graph.edges[index];
        let clearance = self.sizes.stroke_widths[index] * 0.7 + 3.0;
        clearance + if edge.is_loop() { self.sizes.nodes[edge.source].x / 2.0 + LOOP_EXTENT } else { 0.0 }
    }

    fn list_separations(&self, extra_separation: f64) -> Vec<Separation> {
        let Ordering { blocks, edge_blocks, sequence, .. } = self.ordering;
        let mut block_edges = vec![None; blocks.len()];
        edge_blocks.iter().enumerate().for_each(|(index, &block)| block_edges[block] = Some(index));
        // For each layer, the last block so far and its extent to the right.
        let mut last_blocks = vec![(blocks.len(), 0.0); self.layer_heights.len()];
        let mut separations = Vec::new();
        for &block in sequence {
            let half_width =
                self.sizes.nodes.get(block).map_or(EDGE_MARGIN, |size| size.x / 2.0 + NODE_MARGIN);
            let layers = last_blocks.iter_mut().enumerate().take(blocks[block].last_layer + 1);
            for (layer, last_block) in layers.skip(blocks[block].first_layer) {
                let mut extents = [half_width; 2];
                if let Some(index) = block_edges[block].filter(|&index| self.label_slots[index].0 == layer) {
                    let extent = self.get_label_offset(index) + self.sizes.labels[index].x + EDGE_MARGIN;
                    extents[usize::from(self.label_slots[index].1 > 0.0)] = extent;
                }
                let separation_fraction = if block < self.graph.node_count { 0.5 } else { 0.25 };
                let (left, left_extent) = std::mem::replace(
                    last_block,
                    (block, extents[1] + separation_fraction * extra_separation),
                );
                let distance =
                    (left_extent + extents[0] + separation_fraction * extra_separation).ceil() as i32;
                separations.push(Separation { left, right: block, distance });
            }
        }
        let to_right_border = |(left, extent): (usize, f64)| Separation {
            left,
            right: blocks.len() + 1,
            distance: extent.ceil() as i32,
        };
        separations.extend(last_blocks.into_iter().map(to_right_border));
        separations
    }

    fn compute_width(&self, extra_separation: f64) -> f64 {
        f64::from(compute_min_width(self.ordering.blocks.len(), &self.list_separations(extra_separation)))
    }

    fn height(&self) -> f64 {
        self.layer_heights.iter().sum::<f64>() + LABEL_PADDING
    }

    /// Returns the largest scale at which the plan fits `viewport`.
    pub fn compute_max_scale(&self, viewport: Point) -> f64 {
        let viewport = self.direction.convert_size(viewport);
        (viewport.x / self.compute_width(0.0)).min(viewport.y / self.height())
    }

    /// Assigns coordinates, using up to `available_size`.
    pub fn place(&self, available_size: Point) -> Placement {
        let available_size = self.direction.convert_size(available_size);
        let fits_width = |&extra: &f64| self.compute_width(extra) <= available_size.x;
        let separations =
            self.list_separations(EXTRA_SEPARATIONS.into_iter().find(fits_width).unwrap_or(0.0));
        let x_coordinates = align_blocks(self.graph, self.ordering, &separations, available_size.x as i32);
        let width = x_coordinates[x_coordinates.len() - 1];

        // The first gap contains only the arrows that mark initial states, so it is not stretched.
        let get_stretch_weight = |layer: usize| if layer > 1 { self.turn_counts[layer].sqrt() } else { 0.0 };
        let total_stretch_weight = (0..self.turn_counts.len()).map(get_stretch_weight).sum::<f64>().max(1.0);
        let extra_gap = ((available_size.y - self.height()) / total_stretch_weight).clamp(0.0, MAX_EXTRA_GAP);
        let (mut y_coordinates, mut height) = (Vec::new(), 0.0);
        for (layer, &min_height) in self.layer_heights.iter().enumerate() {
            let layer_height = min_height + extra_gap * get_stretch_weight(layer);
            y_coordinates.push((height + layer_height / 2.0).round());
            height += layer_height;
        }
        let place_node = |(node, &size): (usize, &Point)| Rectangle {
            centre: Point::new(x_coordinates[node], y_coordinates[self.ordering.blocks[node].first_layer]),
            size,
        };
        let channels: Vec<f64> =
            self.ordering.edge_blocks.iter().map(|&block| x_coordinates[block]).collect();
        let place_label = |(index, &size): (usize, &Point)| {
            let (layer, side) = self.label_slots[index];
            let x = channels[index] + side * (self.get_label_offset(index) + size.x / 2.0);
            Rectangle { centre: Point::new(x, y_coordinates[layer]), size }
        };
        let size = Point::new(
            available_size.x.clamp(width, width + 2.0 * MAX_EXTRA_GAP),
            available_size.y.clamp(height + LABEL_PADDING, height + 2.0 * MAX_EXTRA_GAP),
        );
        Placement {
            direction: self.direction,
            nodes: self.sizes.nodes.iter().enumerate().map(place_node).collect(),
            labels: self.sizes.labels.iter().enumerate().map(place_label).collect(),
            channels,
            bounds: Rectangle { centre: Point::new(width, height) * 0.5, size },
        }
    }
}
