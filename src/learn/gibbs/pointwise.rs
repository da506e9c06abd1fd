//! The pointwise move: resample one hidden state given all the others (section 3.3 of the paper).
//!
//! The weights g_k are the elementwise product of three contiguous rows. The position is normally left in the
//! counts while they are computed, so only the weight of its current state needs a correction. The current
//! state is tested first, because keeping it needs no writes.

use crate::learn::gibbs::chain::Chain;
use crate::learn::gibbs::counts::{ArcKey, ChainCounts, count_to_f32};
use crate::learn::simd::vector::{Block, LANES, as_floats, block_count, sum_lanes};
use crate::random::Random;

/// A position with a hidden state, represented by the arcs into and out of it.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    incoming: ArcKey,
    outgoing: ArcKey,
}

impl Site {
    #[inline(always)]
    pub fn state(&self) -> usize {
        self.incoming.to
    }

    #[inline(always)]
    pub fn with_state(self, state: usize) -> Site {
        Site {
            incoming: ArcKey { to: state, ..self.incoming },
            outgoing: ArcKey { from: state, ..self.outgoing },
        }
    }

    #[inline(always)]
    pub fn add_to(&self, counts: &mut ChainCounts, change: i32) {
        counts.add_arc(self.incoming, change);
        counts.add_visit(self.state(), change);
        counts.add_arc(self.outgoing, change);
    }

    /// Returns the factors of g_k for this site's state: the incoming arc's weight, the outgoing arc's
    /// weight, and the divisor. `own_count` is 1 if the site is included in `counts`, and 0 otherwise.
    #[inline(always)]
    pub fn compute_factors(&self, counts: &ChainCounts, own_count: u32) -> [f32; 3] {
        // The term d of the formula: if the two arcs are identical, the outgoing count includes the incoming
        // arc.
        let repeat_count = u32::from(self.outgoing == self.incoming);
        let own_arc_count = own_count + own_count * repeat_count;
        [
            count_to_f32(counts.arc_count(self.incoming) - own_arc_count) + counts.beta,
            count_to_f32(counts.arc_count(self.outgoing) - own_arc_count + repeat_count) + counts.beta,
            count_to_f32(counts.visit_count(self.state()) - own_count) + counts.prior_total,
        ]
    }

    /// Whether this site's arcs, or the term d, affect the weight of a state other than the current one.
    #[inline(always)]
    fn affects_other_states(&self) -> bool {
        let (previous_state, state, next_state) = (self.incoming.from, self.state(), self.outgoing.to);
        let equal_pair_count = u8::from(previous_state == state)
            + u8::from(state == next_state)
            + u8::from(previous_state == next_state);
        (self.outgoing.symbol == self.incoming.symbol) & (equal_pair_count == 1)
    }
}

impl Chain<'_> {
    pub(crate) fn get_site(&self, position: usize) -> Site {
        let get_arc = |position| self.outgoing_arc(position).expect("a hidden position lies within a string");
        Site { incoming: get_arc(position - 1), outgoing: get_arc(position) }
    }

    /// Resamples every hidden state once, in order.
    pub fn sweep_pointwise(&mut self) {
        // A constant width lets the compiler unroll the row loops and remove their bounds checks.
        match block_count(self.counts.state_count) {
            2 => self.sweep_with_buffer(&mut [Block::ZERO; 2]),
            3 => self.sweep_with_buffer(&mut [Block::ZERO; 3]),
            4 => self.sweep_with_buffer(&mut [Block::ZERO; 4]),
            8 => self.sweep_with_buffer(&mut [Block::ZERO; 8]),
            width => self.sweep_with_buffer(&mut vec![Block::ZERO; width]),
        }
    }

    #[inline(always)]
    fn sweep_with_buffer(&mut self, cumulative_sums: &mut [Block]) {
        let mut random = self.random.clone();
        let (counts, path) = (&mut self.counts, &mut self.path[..]);
        let (events, start, stop) =
            (&self.sequence.events[..path.len()], counts.state_count, counts.symbol_count);
        let mut incoming = ArcKey { from: start, symbol: stop, to: start };
        for position in 1..path.len() {
            let symbol = usize::from(events[position]);
            let next_state = path.get(position + 1).map_or(start, |&state| state.into());
            if incoming.to != start {
                let site = Site {
                    incoming,
                    outgoing: ArcKey {
                        from: incoming.to,
                        symbol,
                        to: if symbol == stop { 0 } else { next_state },
                    },
                };
                incoming.to = resample_site(counts, site, cumulative_sums, &mut random);
                path[position] = incoming.to as u16;
            }
            incoming = ArcKey { from: incoming.to, symbol, to: next_state };
        }
        self.random = random;
    }
}

#[inline(always)]
fn resample_site(
    counts: &mut ChainCounts,
    site: Site,
    cumulative_sums: &mut [Block],
    random: &mut Random,
) -> usize {
    let affects_other_states = site.affects_other_states();
    let mut exact_site = site;
    if affects_other_states {
        site.add_to(counts, -1);
        // Only the previous state can have d = 1, so it gets the exact formula. The start state is never a
        // candidate.
        exact_site = site.with_state(site.incoming.from.min(counts.state_count - 1));
    }
    let state = sample_state(counts, exact_site, u32::from(!affects_other_states), cumulative_sums, random);
    if !affects_other_states {
        if state == site.state() {
            return state;
        }
        site.add_to(counts, -1);
    }
    site.with_state(state).add_to(counts, 1);
    state
}

/// Samples a state with probability proportional to g_k. The weight of `site`'s state comes from the exact
/// formula, and all other weights come from the rows.
#[inline(always)]
fn sample_state(
    counts: &ChainCounts,
    site: Site,
    own_count: u32,
    cumulative_sums: &mut [Block],
    random: &mut Random,
) -> usize {
    let (state, width) = (site.state(), cumulative_sums.len());
    let incoming = &counts.forward(site.incoming.from, site.incoming.symbol)[..width];
    let outgoing = &counts.backward(site.outgoing.symbol, site.outgoing.to)[..width];
    let inverse_totals = &counts.inverse_totals()[..width];
    let mut sums = Block::ZERO;
    for block in 0..width {
        sums += incoming[block] * outgoing[block] * inverse_totals[block];
        cumulative_sums[block] = sums;
    }
    let uncorrected_weight =
        as_floats(incoming)[state] * as_floats(outgoing)[state] * as_floats(inverse_totals)[state];
    let [own_incoming, own_outgoing, own_total] = site.compute_factors(counts, own_count);
    let own_weight = own_incoming * own_outgoing / own_total;
    let mut threshold = random.next_f32() * (own_weight - uncorrected_weight + sum_lanes(sums)) - own_weight;
    if threshold < 0.0 {
        return state;
    }

    // Invert the cumulative distribution, with the states ordered by lane and then by block. Counting the
    // cumulative sums below `threshold` avoids branches.
    let mut lane_starts = [0.0; LANES];
    for (lane, sum) in sums.to_array()[..LANES - 1].iter().enumerate() {
        lane_starts[lane + 1] = lane_starts[lane] + sum;
    }
    let own_start = lane_starts[state % LANES] + as_floats(cumulative_sums)[state] - uncorrected_weight;
    threshold += f32::from(u8::from(threshold >= own_start)) * uncorrected_weight;
    let lane_index =
        lane_starts[1..].iter().map(|&start| usize::from(start <= threshold)).sum::<usize>() % LANES;
    threshold -= lane_starts[lane_index];
    let block: usize = cumulative_sums
        .iter()
        .map(|block_sums| usize::from(block_sums.as_array()[lane_index] <= threshold))
        .sum();
    let sampled_state = block * LANES + lane_index;
    // Rounding can put `threshold` just above the total weight.
    if sampled_state < counts.state_count { sampled_state } else { state }
}
