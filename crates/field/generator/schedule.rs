//! Orders a graph so that independent chains of products run side by side.

use super::graph::{Id, Node, Rank};

/// Four vector pipes, of which two multiply, as in AMD's Zen cores.
const PIPES: usize = 4;
const MULTIPLIERS: usize = 2;

/// The nodes that compute something, by rank. None comes before an operand.
fn by_rank(nodes: &[Node], mut ranks: Vec<Rank>) -> Vec<Id> {
    let computed = |id: &Id| !nodes[*id].operands().is_empty();
    for (id, node) in nodes.iter().enumerate() {
        let operands = node.operands().iter().copied().filter(computed);
        ranks[id] = operands.map(|operand| ranks[operand]).fold(ranks[id], Rank::max);
    }
    let mut ids: Vec<_> = (0..nodes.len()).filter(computed).collect();
    ids.sort_by_key(|&id| ranks[id]);
    ids
}

/// Each cycle takes the first nodes whose operands are ready. It looks only at `window` of those
/// that wait, since work begun early holds registers.
pub fn schedule(nodes: &[Node], ranks: Vec<Rank>, window: usize) -> Vec<Id> {
    let start = |node: &Node| if node.operands().is_empty() { 0 } else { usize::MAX };
    let mut ready: Vec<_> = nodes.iter().map(start).collect();
    let mut rest = by_rank(nodes, ranks).into_iter();
    let (mut order, mut waiting) = (Vec::new(), Vec::new());
    for cycle in 0.. {
        waiting.extend(rest.by_ref().take(window - waiting.len()));
        if waiting.is_empty() {
            break;
        }
        let (full, mut multipliers) = (order.len() + PIPES, 0);
        waiting.retain(|&id| {
            let multiplies = matches!(nodes[id], Node::Multiply(..));
            let runs = order.len() < full
                && !(multiplies && multipliers == MULTIPLIERS)
                && nodes[id].operands().iter().all(|&operand| ready[operand] <= cycle);
            if runs {
                multipliers += usize::from(multiplies);
                ready[id] = cycle + if multiplies { 4 } else { 2 };
                order.push(id);
            }
            !runs
        });
    }
    order
}
