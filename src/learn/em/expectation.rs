//! The E step: computes expected counts with the forward-backward algorithm.
//!
//! The strings are processed as a depth-first traversal of their prefix tree. A prefix that consecutive
//! strings share needs only one forward pass, and one backward pass after the last of those strings is added.

use crate::learn::em::dense::DenseParameters;
use crate::learn::simd::log_product::LogProduct;
use crate::learn::simd::vector::{
    ActiveState, Block, as_floats, as_floats_mut, block_count, collect_active_states, combine_rows,
    scale_and_sum, sum_lanes,
};
use crate::random::Random;
use crate::sample::alphabet::Symbol;

/// The backward pass restarts after this many events, which bounds the memory used for one string.
const MAX_SEGMENT_LENGTH: usize = 1 << 14;

/// A prefix on the current path.
#[derive(Clone, Copy)]
struct PrefixNode {
    /// The last event of the prefix.
    event: usize,
    /// The index of the prefix's first entry in `Expectation::active`.
    active_start: usize,
    /// The probability of `event`, given the preceding events.
    probability: f32,
    /// The total count of the added strings that have this prefix.
    count: f32,
}

/// The backward-pass values of one active state.
#[derive(Clone, Copy, Default)]
struct BackwardEntry {
    /// The backward mass, summed over the strings added so far.
    mass: f32,
    /// The factor by which the forward pass multiplied the state's incoming mass.
    scale: f32,
}

/// Accumulates expected counts over strings.
pub struct Expectation {
    /// The arc sums omit the arc probability θ. [`Expectation::drain_into`] multiplies by it once.
    sums: DenseParameters,
    /// A state whose fraction of the forward mass is below `beam` is kept with probability `fraction / beam`
    /// and given the mass `beam`, so its expected mass is unchanged. If such states were always dropped,
    /// their counts would reach zero and could not increase again.
    beam: f32,
    random: Random,
    likelihood: LogProduct,
    /// The work done so far, in SIMD block operations or equivalent. Sparser automata need less work.
    pub work: u64,
    path: Vec<PrefixNode>,
    active: Vec<ActiveState>,
    /// One entry for each entry of `active`.
    backward: Vec<BackwardEntry>,
    vector: Vec<Block>,
}

impl Expectation {
    /// Creates an empty accumulator with the same dimensions as `template`.
    pub fn new(template: &DenseParameters, beam: f32, random: Random) -> Self {
        Expectation {
            sums: DenseParameters::zero(
                template.state_count,
                template.symbol_count,
                template.parameterization,
            ),
            beam,
            random,
            likelihood: LogProduct::default(),
            work: 0,
            path: vec![PrefixNode {
                event: template.symbol_count,
                active_start: 0,
                probability: 1.0,
                count: 0.0,
            }],
            active: vec![ActiveState { state: 0, mass: 1.0 }],
            backward: vec![BackwardEntry::default()],
            vector: vec![Block::ZERO; block_count(template.state_count)],
        }
    }

    /// Adds `count` occurrences of `string`. `model` must not change until [`Expectation::drain_into`] is
    /// called.
    pub fn add_string(&mut self, model: &DenseParameters, string: &[Symbol], count: f32) {
        let shared_length = self.path[1..]
            .iter()
            .zip(string)
            .take_while(|(node, symbol)| node.event == usize::from(**symbol));
        let shared_length = shared_length.count();
        self.backtrack_to_depth(model, shared_length);
        let mut was_segmented = false;
        for event in string[shared_length..].iter().map(|&symbol| symbol.into()).chain([model.symbol_count]) {
            if self.path.len() > MAX_SEGMENT_LENGTH {
                let last_node = self.path[self.path.len() - 1];
                let last_states = self.active[last_node.active_start..].to_vec();
                self.end_path(count);
                self.reset_root(model, last_node.event, &last_states);
                was_segmented = true;
            }
            self.step_forward(model, event);
        }
        self.end_path(count);
        if was_segmented {
            self.reset_root(model, model.symbol_count, &[ActiveState { state: 0, mass: 1.0 }]);
        }
    }

    /// Initialises the backward pass for `count` strings that end at the last node of the path.
    fn end_path(&mut self, count: f32) {
        let last_node = self.path.last_mut().expect("the path always contains the root");
        last_node.count += count;
        self.backward[last_node.active_start..].iter_mut().for_each(|backward| backward.mass += count);
    }

    /// Completes the backward pass, then starts a new path after `event` with the active states `sources`.
    fn reset_root(&mut self, model: &DenseParameters, event: usize, sources: &[ActiveState]) {
        self.backtrack_to_depth(model, 0);
        self.path[0].event = event;
        self.active.splice(.., sources.iter().copied());
        self.backward.resize(sources.len(), BackwardEntry::default());
    }

    /// Extends the path by `event`, which is one step of the forward pass.
    #[inline(always)]
    fn step_forward(&mut self, model: &DenseParameters, event: usize) {
        let parent = self.path[self.path.len() - 1];
        let sources = &self.active[parent.active_start..];
        self.work += ((3 * sources.len() + 8) * self.vector.len() + 12 * sources.len() + 60) as u64;
        combine_rows(
            sources,
            model.arcs.rows_from(model.first_row(parent.event)),
            self.vector.len(),
            &mut self.vector,
        );
        let probability = scale_and_sum(&mut self.vector, model.events.row(event));
        let emissions = as_floats(model.events.row(event));
        self.path.push(PrefixNode { event, active_start: self.active.len(), probability, count: 0.0 });
        let start_index = self.active.len();
        collect_active_states(
            &self.vector,
            probability,
            self.beam * self.random.next_f32(),
            &mut self.active,
        );
        let inverse_probability = 1.0 / probability;
        self.backward.extend(self.active[start_index..].iter_mut().map(|state| {
            let fraction = state.mass;
            state.mass = if fraction < self.beam { self.beam } else { fraction };
            BackwardEntry {
                mass: 0.0,
                scale: state.mass / fraction * inverse_probability * emissions[state.state as usize],
            }
        }));
    }

    /// Runs the backward pass over the nodes deeper than `depth`, and removes them from the path.
    fn backtrack_to_depth(&mut self, model: &DenseParameters, depth: usize) {
        let Expectation { sums, path, active, backward, vector, .. } = self;
        while path.len() > depth + 1 {
            let node = path.pop().expect("the path is longer than its root");
            let parent = path.last_mut().expect("the path always contains the root");
            parent.count += node.count;
            self.likelihood.multiply_power(node.probability.into(), node.count.into());

            vector.fill(Block::ZERO);
            let (target_masses, event_sums) =
                (as_floats_mut(vector), as_floats_mut(sums.events.row_mut(node.event)));
            for (state, backward) in active[node.active_start..].iter().zip(&backward[node.active_start..]) {
                event_sums[state.state as usize] += state.mass * backward.mass;
                target_masses[state.state as usize] = backward.mass * backward.scale;
            }
            active.truncate(node.active_start);
            backward.truncate(node.active_start);

            let first_row = model.first_row(parent.event);
            for (source, source_backward) in
                active[parent.active_start..].iter().zip(&mut backward[parent.active_start..])
            {
                let row = first_row + source.state as usize;
                let (mass, mut dot_product) = (Block::splat(source.mass), Block::ZERO);
                for ((sum, arc), target_mass) in
                    sums.arcs.row_mut(row).iter_mut().zip(model.arcs.row(row)).zip(&*vector)
                {
                    *sum += mass * *target_mass;
                    dot_product += *arc * *target_mass;
                }
                source_backward.mass += sum_lanes(dot_product);
            }
        }
    }

    /// Sets `counts` to `decay * counts + weight * expected_counts`, and resets the accumulator. Returns the
    /// log-likelihood of the added strings.
    pub fn drain_into(
        &mut self,
        model: &DenseParameters,
        counts: &mut DenseParameters,
        decay: f32,
        weight: f32,
    ) -> f64 {
        self.backtrack_to_depth(model, 0);
        self.work += 6 * model.block_count() as u64;
        self.sums
            .arcs
            .blocks_mut()
            .iter_mut()
            .zip(model.arcs.rows_from(0))
            .for_each(|(sum, arc)| *sum *= *arc);
        let (decay, weight) = (Block::splat(decay), Block::splat(weight));
        // Set tiny counts to zero. They would otherwise decay to subnormal floats, which are many times
        // slower.
        let negligible_count = Block::splat(1e-12);
        for (count, sum) in counts.blocks_mut().zip(self.sums.blocks_mut()) {
            let blended_count = decay * *count + weight * std::mem::replace(sum, Block::ZERO);
            *count = blended_count & blended_count.simd_gt(negligible_count);
        }
        std::mem::take(&mut self.likelihood).log()
    }
}
