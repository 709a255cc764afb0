//! Orders a graph so that independent chains of products run side by side.

use super::graph::{Id, Node};
use super::instruction::Op;

/// Four vector pipes, of which two multiply and two add doubles, as in AMD's Zen cores.
const PIPES: usize = 4;

/// The pair of pipes that a node needs, if it is choosy, and its latency.
fn cost(node: &Node) -> (Option<usize>, usize) {
    match node {
        Node::Multiply(..) => (Some(0), 4),
        Node::Binary(Op::FloatAdd | Op::FloatSub, _) => (Some(1), 3),
        _ => (None, 2),
    }
}

/// Each cycle takes the oldest nodes whose operands are ready. It looks only at the first `window`
/// that wait, since work begun early holds registers.
pub fn schedule(nodes: &[Node], window: usize) -> Vec<Id> {
    let costs: Vec<_> = nodes.iter().map(cost).collect();
    let free = |node: &Node| node.operands().is_empty();
    let mut ready: Vec<_> =
        nodes.iter().map(|node| if free(node) { 0 } else { usize::MAX }).collect();
    let mut rest = (0..nodes.len()).filter(|&id| !free(&nodes[id]));
    let (mut order, mut waiting) = (Vec::new(), Vec::new());
    for cycle in 0.. {
        waiting.extend(rest.by_ref().take(window - waiting.len()));
        if waiting.is_empty() {
            break;
        }
        let (full, mut pairs) = (order.len() + PIPES, [2; 2]);
        waiting.retain(|&id| {
            let (pair, latency) = costs[id];
            let runs = order.len() < full
                && pair.is_none_or(|pair| pairs[pair] > 0)
                && nodes[id].operands().iter().all(|&operand| ready[operand] <= cycle);
            if runs {
                pair.into_iter().for_each(|pair| pairs[pair] -= 1);
                ready[id] = cycle + latency;
                order.push(id);
            }
            !runs
        });
    }
    order
}
