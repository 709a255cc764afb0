//! Optimal strategies: which multiples of the kernel point to keep, and push along a walk.
//!
//! A point has height h if it generates the kernel of the next h steps. It is split by keeping it
//! and multiplying a copy down to a lower height; the kept point then passes through that many
//! steps. Pohlig–Hellman has the same shape.

use alloc::{vec, vec::Vec};

pub(crate) struct Strategy {
    /// The cost of keeping a point through one step.
    evaluate: usize,
    /// For each height: the height to multiply down to, the cost, and the most points held.
    best: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    lower: usize,
    cost: usize,
    depth: usize,
}

impl Strategy {
    /// `multiply` is the cost of lowering a point by one height.
    pub fn new(height: usize, multiply: usize, evaluate: usize) -> Self {
        let mut best = vec![Node { lower: 1, cost: 0, depth: 1 }; 2];
        for h in 2..=height {
            let node = |lower: usize| {
                let (left, right) = (best[lower], best[h - lower]);
                let cost = left.cost + right.cost + (h - lower) * multiply + lower * evaluate;
                Node { lower, cost, depth: right.depth.max(left.depth + 1) }
            };
            // The cost is convex, so the best split moves by at most one from height to height.
            let before = best[h - 1].lower;
            let (same, moved) = (node(before), node((before + 1).min(h - 1)));
            best.push(if moved.cost < same.cost { moved } else { same });
        }
        Self { evaluate, best }
    }

    pub fn lower(&self, height: usize) -> usize {
        self.best[height].lower
    }

    /// The most points that a walk from one point of any height holds at once.
    pub fn depth(&self) -> usize {
        self.best.iter().map(|node| node.depth).max().unwrap_or(1)
    }

    /// The heights to start from, highest first, when points on the first curve come from a table.
    /// `offered` lists each height that the table has, lowest first, with its cost; the full height
    /// is the last.
    pub fn starts(&self, offered: &[(usize, usize)]) -> Vec<usize> {
        let mut plans: Vec<(usize, Option<usize>)> = Vec::with_capacity(offered.len());
        for &(height, price) in offered {
            let after = plans.iter().zip(offered).enumerate().map(|(i, (plan, &(lower, _)))| {
                (plan.0 + lower * self.evaluate + self.best[height - lower].cost, Some(i))
            });
            let (cost, next) = after.fold((self.best[height].cost, None), Ord::min);
            plans.push((cost + price, next));
        }
        let chosen = core::iter::successors(offered.len().checked_sub(1), |&i| plans[i].1);
        chosen.map(|i| offered[i].0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_local_search_finds_what_a_full_search_finds() {
        for (multiply, evaluate) in [(46, 31), (48, 23), (46, 5), (1, 1), (3, 40)] {
            let strategy = Strategy::new(240, multiply, evaluate);
            let mut least = vec![0, 0];
            for h in 2..=240 {
                let cost = |l: usize| least[l] + least[h - l] + (h - l) * multiply + l * evaluate;
                least.push((1..h).map(cost).min().unwrap());
                assert_eq!(strategy.best[h].cost, least[h], "{multiply} {evaluate} {h}");
            }
        }
    }

    #[test]
    fn tabulated_points_are_used_only_when_they_pay() {
        let strategy = Strategy::new(8, 10, 1);
        assert_eq!(strategy.starts(&[(2, 0), (4, 0), (8, 0)]), [8, 4, 2]);
        assert_eq!(strategy.starts(&[(2, 999), (4, 999), (8, 0)]), [8]);
    }
}
