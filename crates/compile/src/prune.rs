//! Removes the values, loads and block parameters that nothing needs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{Exit, Function, Inst, Value};

/// The values that a function of either IR needs. `operands` gives what a pure value reads.
pub fn needed<I: IntoIterator<Item = Value>>(
    function: &Function,
    operands: impl Fn(Value) -> I,
) -> FxHashSet<Value> {
    // What a parameter or a load needs only if it is needed itself.
    let mut sources: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    let mut open = Vec::new();
    for block in &function.blocks {
        for inst in &block.insts {
            match inst {
                Inst::Load(value, _) => sources.entry(*value).or_default().extend(inst.uses()),
                _ => open.extend(inst.uses()),
            }
        }
        match &block.exit {
            Exit::Branch(condition, _) => open.push(*condition),
            Exit::Return(values) => open.extend(values),
            Exit::Jump(_) | Exit::Fault(_) => {}
        }
        for edge in block.exit.edges() {
            for (&param, &arg) in function.blocks[edge.to].params.iter().zip(&edge.args) {
                sources.entry(param).or_default().push(arg);
            }
        }
    }
    let mut needed = FxHashSet::default();
    while let Some(value) = open.pop() {
        if needed.insert(value) {
            open.extend(sources.remove(&value).into_iter().flatten().chain(operands(value)));
        }
    }
    needed.extend(&function.blocks[0].params);
    needed
}

/// Removes all but what is [`needed`].
pub fn prune<I: IntoIterator<Item = Value>>(
    function: &mut Function,
    operands: impl Fn(Value) -> I,
) {
    let needed = needed(function, operands);
    let kept: Vec<Vec<bool>> = (function.blocks.iter())
        .map(|block| block.params.iter().map(|param| needed.contains(param)).collect())
        .collect();
    for block in &mut function.blocks {
        block.params.retain(|param| needed.contains(param));
        block.insts.retain(|inst| match inst {
            Inst::Compute(value) | Inst::Load(value, _) => needed.contains(value),
            _ => true,
        });
        for edge in block.exit.edges_mut() {
            let mut kept = kept[edge.to].iter();
            edge.args.retain(|_| kept.next() == Some(&true));
        }
    }
}
